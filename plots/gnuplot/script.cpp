#include <fmt/format.h>
#include <gnuplot-iostream.h>

#include <locale>
#include <stdexcept>
#include <utility>

#include "plots/gnuplot/commands.hpp"
#include "plots/gnuplot/gnuplot.hpp"

namespace cacheprobe::plots {
namespace {

constexpr int digits = 11;  // any size up to 64 GiB, to the byte

// Returns whether all of it was written.
bool send(const Script& script, const std::filesystem::path& file) {
  Gnuplot out(">" + file.string());
  out.imbue(std::locale::classic());
  out << std::defaultfloat << std::setprecision(digits) << script.opening;
  for (const DataBlock& block : script.data) {
    out << block.name << " << e\n";
    out.send1d(block.rows);
  }
  out << script.drawing << std::flush;
  return out.good();
}

}  // namespace

std::filesystem::path write_script(const Plot& plot, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  std::filesystem::path file = folder / (plot.name + script_extension);
  if (!send(script_for(plot), file)) {
    throw std::runtime_error(fmt::format("cannot write {}.gp: check that the disk has room", plot.name));
  }
  return file;
}

}  // namespace cacheprobe::plots
