#include "cacheprobe/advice.hpp"
#include "cacheprobe/text.hpp"

namespace cacheprobe {

std::string variant_text(const Contender& contender) {
  std::string text;
  if (contender.stream_load != Hint::plain) text += contender.stream_load == Hint::cs ? ", cs loads" : ", cg loads";
  if (contender.stream_store != Hint::store) text += ", cs stores";
  if (contender.set_aside) text += ", " + size_text(*contender.set_aside) + " set aside";
  return text.empty() ? "plain" : text.substr(2);
}

}  // namespace cacheprobe
