#include <gmock/gmock.h>

#include "cacheprobe/errors.hpp"
#include "probes/cuda/driver/check.hpp"
#include "probes/cuda/driver/error_messages.hpp"

namespace cacheprobe::cuda {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ErrorMessages, AMachineThatCannotMeasureGetsItsCauseAndFix) {
  const auto refused = [](const char* cause, const char* fix) {
    return ThrowsMessage<NoGpuError>(AllOf(HasSubstr(cause), HasSubstr(fix)));
  };
  EXPECT_THAT([] { check(cudaErrorDevicesUnavailable); }, refused("exclusive", "another GPU"));
  EXPECT_THAT([] { check(cudaErrorLaunchTimeout); }, refused("watchdog", "text console"));
  EXPECT_THAT([] { check(cudaErrorNoDevice); }, refused("no GPU", "CUDA_VISIBLE_DEVICES"));
  EXPECT_THAT([] { check(cudaErrorStubLibrary); }, refused("stub", "LD_LIBRARY_PATH"));
  EXPECT_THAT([] { check(cudaErrorSystemDriverMismatch); }, refused("differ", "reboot"));
  EXPECT_THAT([] { check(cudaErrorMemoryAllocation); }, refused("full", "end other programs"));
  EXPECT_THROW(check(cudaErrorMemoryAllocation), GpuFullError);
}

TEST(ErrorMessages, AnyOtherErrorNamesItsFileButNoFolder) {
  EXPECT_THAT([] { check(cudaErrorIllegalAddress); },
              ThrowsMessage<std::runtime_error>(HasSubstr("at error_messages_test.cpp:")));
}

TEST(ErrorMessages, NoDriverIsToldFromAnOldOne) {
  EXPECT_THAT(old_driver_message(0, 13000), HasSubstr("no NVIDIA driver"));
  EXPECT_THAT(old_driver_message(12040, 13000),
              AllOf(HasSubstr("12.4"), HasSubstr("13.0"), HasSubstr("update the driver")));
}

TEST(ErrorMessages, AWrongArchNamesBothAndTheCommand) {
  EXPECT_TRUE(is_wrong_arch(cudaErrorNoKernelImageForDevice));
  EXPECT_TRUE(is_wrong_arch(cudaErrorUnsupportedPtxVersion));
  EXPECT_FALSE(is_wrong_arch(cudaErrorMemoryAllocation));
  EXPECT_THAT(wrong_arch_message("sm_90", "sm_86"), AllOf(HasSubstr("ARCH=sm_90"), HasSubstr("make probe ARCH=sm_86")));
}

TEST(ErrorMessages, ABadDeviceNamesTheGoodOnes) { EXPECT_THAT(bad_index_message(4, 2), HasSubstr("0 to 1")); }

}  // namespace
}  // namespace cacheprobe::cuda
