#include "cli/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace cacheprobe::cli {
namespace {

std::atomic<bool> signalled{false};

bool is_ignored(int signal) {
  struct sigaction inherited{};
  return sigaction(signal, nullptr, &inherited) == 0 && inherited.sa_handler == SIG_IGN;
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { signalled = true; };
  action.sa_flags = SA_RESTART;
  // A script's background jobs ignore SIGINT without anyone asking, and `kill -INT` should still stop them.
  sigaction(SIGINT, &action, nullptr);
  for (const int signal : {SIGTERM, SIGHUP}) {
    if (!is_ignored(signal)) sigaction(signal, &action, nullptr);
  }
}

bool interrupted() { return signalled; }

}  // namespace cacheprobe::cli
