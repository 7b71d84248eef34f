// Several folders' tests share a program. Given a folder, such as tests/fit/, it leaves out the other folders' tests.

#include <gmock/gmock.h>

#include <string>
#include <string_view>

namespace {

void leave_out_other_folders(std::string_view folder) {
  std::string filter = GTEST_FLAG_GET(filter);
  if (filter.find('-') == std::string::npos) filter += '-';
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  for (int suite = 0; suite < all.total_test_suite_count(); ++suite) {
    for (int index = 0; index < all.GetTestSuite(suite)->total_test_count(); ++index) {
      const testing::TestInfo& test = *all.GetTestSuite(suite)->GetTestInfo(index);
      const auto is_in = [&](std::string_view path) {
        return std::string_view{test.file()}.find(path) != std::string::npos;
      };
      // A suite that is written in tests/support/ does not show which folder uses it.
      if (!is_in(folder) && !is_in("tests/support/"))
        filter += ':' + std::string{test.test_suite_name()} + '.' + test.name();
    }
  }
  GTEST_FLAG_SET(filter, filter);
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  if (argc > 1) leave_out_other_folders(argv[1]);
  return RUN_ALL_TESTS();
}
