#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace cacheprobe::process {

using Clock = std::chrono::steady_clock;
inline constexpr Clock::time_point no_deadline = Clock::time_point::max();

// Whether the user has asked to stop. Waiting for a child then throws Stopped. It may be empty.
using StopRequest = std::function<bool()>;

struct Stopped : std::runtime_error {
  Stopped() : std::runtime_error{"interrupted"} {}
};

struct TimedOut : std::runtime_error {
  TimedOut() : std::runtime_error{"it gave no answer in time"} {}
};

// Where a child that talks `on_channel` reads what we write, and writes what we read.
inline constexpr int request_descriptor = 3;
inline constexpr int reply_descriptor = 4;

// Any output that is not read goes to our stderr, since our stdout is for results.
enum class Talks {
  on_output,   // its stdout and stderr are read
  on_channel,  // on the two descriptors above
  to_nobody,
  to_the_user,  // it keeps our stdin and our process group, so that it gets Ctrl-C and may read the terminal
};

struct Invocation {
  std::vector<std::string> words{};      // the program, which is looked for on PATH, and its arguments
  std::vector<std::string> variables{};  // NAME=VALUE, in addition to ours or in their place
  std::filesystem::path folder{};        // to start in, if not ours
  Talks talks = Talks::on_output;
};

struct Exit {
  int status = 0;
  int signal = 0;

  [[nodiscard]] bool ok() const { return status == 0 && signal == 0; }
  // "ended with status 1", "was killed by signal 11 (Segmentation fault)".
  [[nodiscard]] std::string text() const;
};

// A process, started with no shell. It outlives neither this object nor the thread that made it, and unless it talks to
// the user, the destructor also kills the processes that it has started.
class Child {
 public:
  // Throws std::system_error if it cannot be started.
  explicit Child(Invocation invocation, StopRequest stop = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // If the child has ended, the next read says so.
  void write_line(const std::string& line) const;

  // None at the end.
  std::optional<std::string> read_line(Clock::time_point deadline = no_deadline);

  void send_signal(int signal) const;

  bool ends_by(Clock::time_point deadline);

  // Closes its requests, and waits for its end.
  Exit finish(Clock::time_point deadline = no_deadline);

 private:
  void require_patience(Clock::time_point deadline) const;

  pid_t process_ = 0;
  int socket_ = -1;
  bool own_group_;
  std::optional<Exit> exit_;
  std::string unread_;
  StopRequest stop_;
};

struct Transcript {
  Exit exit{};
  std::vector<std::string> lines{};
};

// Runs them to their ends, as many at a time as there are usable cores.
std::vector<Transcript> run_all(std::span<const Invocation> invocations, const StopRequest& stop = {},
                                Clock::time_point deadline = no_deadline);

// A job on a cluster may use only a few of its node's cores.
std::size_t usable_cores();

}  // namespace cacheprobe::process
