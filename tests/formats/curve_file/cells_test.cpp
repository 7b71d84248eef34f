#include <gmock/gmock.h>

#include "formats/read/sheet/words.hpp"

namespace cacheprobe::sheets {
namespace {

// A leading "~" changes no value, and keeps a cell from the shortcut for plain numbers.
TEST(Cells, APlainNumberReadsAsTheFullSyntaxReadsIt) {
  constexpr std::size_t longest = 7;
  Texts cells{""};
  for (std::size_t i = 0; cells[i].size() < longest; ++i) {
    for (const char letter : {'0', '2', '.', 'e'}) cells.push_back(cells[i] + letter);
  }
  const auto readings = [](const std::string& cell) {
    const auto with = [&](Marks mark) {
      const auto number = read_number(cell, mark);
      return number ? std::optional{number->value} : std::nullopt;
    };
    return std::pair{with("."), with(",")};
  };
  for (const std::string& cell : cells) ASSERT_EQ(readings(cell), readings("~" + cell)) << cell;
  EXPECT_THAT(readings("33.5"), testing::Pair(33.5, std::nullopt));
  EXPECT_THAT(readings("33.125"), testing::Pair(33.125, 33125));
  EXPECT_THAT(readings("1.024e+03"), testing::Pair(1024, std::nullopt));
  EXPECT_THAT(readings("1,024e+03"), testing::Pair(std::nullopt, 1024));
}

}  // namespace
}  // namespace cacheprobe::sheets
