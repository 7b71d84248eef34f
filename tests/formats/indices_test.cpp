#include "formats/read/indices/indices.hpp"

#include <gmock/gmock.h>

#include "cacheprobe/errors.hpp"
#include "formats/store/files/files.hpp"
#include "tests/support/scratch.hpp"

namespace cacheprobe {
namespace {

using namespace std::string_literals;

std::vector<std::uint32_t> indices_in(const std::string& content, const std::string& column = {}) {
  const Scratch scratch;
  write_file(scratch / "indices", content);
  return load_indices(scratch / "indices", 2000, column);
}

std::string npy(const std::string& type, const std::string& shape, const std::string& bytes,
                const std::string& fortran = "False") {
  const std::string header = "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\x01\x00"s + static_cast<char>(header.size()) + '\0' + header + bytes;
}

void expect_refused(const std::string& content, const std::string& cause) {
  EXPECT_THAT([&] { indices_in(content); }, testing::ThrowsMessage<InputError>(testing::AllOf(
                                                testing::HasSubstr("/indices: "), testing::HasSubstr(cause))));
}

TEST(Indices, TextGivesTheSameHoweverItWasSaved) {
  for (const char* text : {"5\n0\n1024\n", "5 0 1024", "[5, 0, 1024]", "5;0;1024\r\n\r\n", "5\r0\r1024\r",
                           "\xEF\xBB\xBFindex\n\"5\"\n\"0\"\n\"1024\"\n", "Indices of run 2\n\n5\t0\t1024 # last\n",
                           "info\n5.000000e+00\n0.0\n1.024e+03\n", "5,\n0,\n1024,\n", "tensor([[5],\n [0],\n [1024]])",
                           "name,index\na,5\nb,0\nc,\"1,024\"\n", R"({"rows": 3, "indices": [5, 0, 1024]})",
                           "5 # row 1\n0 # row 2\n1024 # row 3\n", "tensor([5, 0, 1024], device='cuda:0')"}) {
    EXPECT_THAT(indices_in(text), testing::ElementsAre(5, 0, 1024)) << text;
  }
}

TEST(Indices, PowerShellsTextIsOrdinary) {
  EXPECT_THAT(indices_in("\xFF\xFE"
                         "5\0\r\0\n\0"
                         "7\0"s),
              testing::ElementsAre(5, 7));
}

TEST(Indices, RowsOfTheSameKindOfNumberAreAList) {
  EXPECT_THAT(indices_in("500 900 700\n800 300 600\n"), testing::ElementsAre(500, 900, 700, 800, 300, 600));
  EXPECT_THAT(indices_in("0 5\n1 7\n", "all"), testing::ElementsAre(0, 5, 1, 7));
}

TEST(Indices, SeveralColumnsNeedOneNamed) {
  const std::string file = "tests/formats/curve_file/inputs/warp-lane-index.txt";
  EXPECT_THAT([&] { load_indices(file, 9000); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(
                                                     "column 3 ('index') from 5000 to 8000; give --indices-column")));
  EXPECT_THAT(load_indices(file, 9000, "index"), testing::ElementsAre(5000, 6000, 7000, 8000));
  for (const auto& [text, column] : std::vector<std::pair<std::string, std::string>>{
           {",0\n0,500\n1,700\n", "2"},
           {"0 0 500\n0 1 700\n", "3"},
           {"64 3 500\n32 1 700\n", "3"},
           {"0 500\n1 700\n", "2"},
           {"thread,index,step\n0,500,1\n9,700,1\n", "index"},
           {R"([{"lane": 0, "at": 500}, {"lane": 1, "at": 700}])", "at"}}) {
    expect_refused(text, "--indices-column");
    EXPECT_THAT(indices_in(text, column), testing::ElementsAre(500, 700)) << text;
  }
}

TEST(Indices, ADataFramesLabelsAreNoIndices) {
  for (const char* text : {",0,1\n7,500,600\n3,700,800\n", "     0    1\n0  500  600\n1  700  800\n"}) {
    expect_refused(text, "--indices-column");
    EXPECT_THAT(indices_in(text, "2-"), testing::ElementsAre(500, 600, 700, 800)) << text;
  }
}

TEST(Indices, ThePositionsThatLabelRowsAreNoIndices) {
  for (const char* text : {"[1] 9 2 7\n[4] 8 6 3\n[7] 5\n", "0: 9 2 7\n3: 8 6 3\n6: 5\n"}) {
    expect_refused(text, "--indices-column");
    EXPECT_THAT(indices_in(text, "2-"), testing::ElementsAre(9, 2, 7, 8, 6, 3, 5)) << text;
  }
}

TEST(Indices, ADamagedFirstRowIsNotDropped) {
  EXPECT_THAT([] { indices_in("thread,index\nn/a,500\n1,700\n2,900\n3,800\n", "index"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("line 2: a cell here is no number")));
}

TEST(Indices, AColumnIsReadToTheEndOfALongTable) {
  std::string text = "row,index\n";
  for (int row = 0; row < 30'000; ++row) text += std::to_string(row) + "," + std::to_string(row % 1999) + "\n";
  const std::vector<std::uint32_t> indices = indices_in(text, "index");
  ASSERT_EQ(indices.size(), 30'000);
  EXPECT_EQ(indices.back(), 29'999 % 1999);
}

TEST(Indices, AnArrayGivesTheSameInEveryTypeAndShape) {
  for (const std::string& file : {npy("<u2", "(2,)", "\x05\0\x04\x01"s), npy(">i2", "(1, 2)", "\0\x05\x01\x04"s),
                                  npy("<i8", "(2, 1)", "\x05\0\0\0\0\0\0\0\x04\x01\0\0\0\0\0\0"s, "True"),
                                  npy("<f4", "(2,)", "\0\0\xA0\x40\0\0\x82\x43"s)}) {
    EXPECT_THAT(indices_in(file), testing::ElementsAre(5, 260));
  }
}

TEST(Indices, OneBeyondTheTableIsRefusedByItsPosition) {
  expect_refused("1\n1999\n\n2000\n",
                 "line 4: the index 2000 at position 2 (counting from 0) is beyond the table's 2000");
  expect_refused(npy("<u8", "(1,)", "\x05\0\0\0\x01\0\0\0"s), "4294967301 at position 0");
  expect_refused(npy(">i4", "(1,)", "\xFF\xFF\xFF\xFE"), "-2 at position 0 (counting from 0) is negative");
  expect_refused(npy("|i1", "(2,)", "\x05\xFF"), "-1 at position 1 (counting from 0) is negative");
}

TEST(Indices, WhatIsUnclearOrDamagedIsRefusedWithItsCause) {
  expect_refused("", "no index");
  expect_refused("1 2.5", "2.5 at position 1 (counting from 0) is not a whole number");
  expect_refused("1\nnan\n", "not a whole number");
  expect_refused("1x3\n4\n", "line 1: '1x3'");
  expect_refused("[1 2 ... 8 9]", "'...'");
  expect_refused("x = [1, 2, 3, 4, 5, 6]", "line 1: it starts with a word but goes on with numbers");
  expect_refused("thread,index,step\n0,5,1\n", "several columns");
  expect_refused("5\n1,024\n", "thousands separator");
  expect_refused("5\n7\n9\n1,234\n", "thousands separator");
  expect_refused("0 5\n1\n2 7\n", "--indices-column");
  expect_refused(
      "\xFF\xFE"
      "5",
      "UTF-16");
  expect_refused("5\n1.000\n", "thousands separator");
  expect_refused("5\0\n\0"s, "not plain text");
  expect_refused(npy("<u2", "(3,)", "\x05\0"s), "ends before");
  expect_refused(npy("|b1", "(1,)", "\x01"), "does not hold integers");
  expect_refused(npy("|u1", "(2, 2)", "abcd", "True"), "Fortran order");
  expect_refused(npy("|u1", "(100000001,)", ""), "limit of 100 million");
}

}  // namespace
}  // namespace cacheprobe
