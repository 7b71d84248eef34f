#include "tuning/process/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <deque>
#include <system_error>
#include <thread>
#include <utility>

namespace cacheprobe::process {
namespace {

// How soon a stop request, a deadline or a child's end is noticed.
constexpr int poll_milliseconds = 20;
constexpr std::chrono::microseconds exit_check_interval{500};
// Killed processes close their output within this time, and have then stopped making files.
constexpr int dying_milliseconds = 1000;

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::vector<std::string> with_inherited(const std::vector<std::string>& own) {
  std::vector<std::string> variables = own;
  for (char* const* each = environ; *each != nullptr; ++each) {
    const std::string_view entry{*each};
    const std::string_view name = entry.substr(0, entry.find('=') + 1);
    if (std::ranges::none_of(own, [&](const std::string& variable) { return variable.starts_with(name); })) {
      variables.emplace_back(entry);
    }
  }
  return variables;
}

// Replaces a new process with the program. It returns only if that fails, with errno set.
void become(const Invocation& invocation, int socket, char* const* words, char* const* variables) {
  if (!invocation.folder.empty() && chdir(invocation.folder.c_str()) != 0) return;
  socket = fcntl(socket, F_DUPFD_CLOEXEC, reply_descriptor + 1);  // out of the way of those that are set below
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (invocation.talks != Talks::to_the_user) {
    setpgid(0, 0);
    std::signal(SIGTTOU, SIG_IGN);  // outside the terminal's group, printing could otherwise suspend it
    close(STDIN_FILENO);
    if (open("/dev/null", O_RDONLY) < 0) return;
  }
  if (invocation.talks == Talks::on_output) dup2(socket, STDERR_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (invocation.talks == Talks::on_channel) {
    dup2(socket, request_descriptor);
    dup2(socket, reply_descriptor);
  }
  const sigset_t none{};  // it should get the signals that we hold back
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  execvpe(words[0], words, variables);
}

// posix_spawn cannot tie a child's life to ours, nor change its folder on the wheel's glibc 2.28. So this does as
// posix_spawn does inside: the child borrows our memory until it has started the program, or has left its errno here.
int spawn(const Invocation& invocation, int socket, char* const* words, char* const* variables, pid_t& process) {
  volatile int error = 0;
  // NOLINTBEGIN(*vfork,*Vfork,*unsafe-functions)
  const pid_t child = vfork();
  if (child == 0) {
    become(invocation, socket, words, variables);
    error = errno;
    _exit(1);
  }
  // NOLINTEND(*vfork,*Vfork,*unsafe-functions)
  if (child < 0) return errno;
  if (error != 0) waitpid(child, nullptr, 0);
  process = child;
  return error;
}

bool readable(int socket, int milliseconds) {
  pollfd waiting{.fd = socket, .events = POLLIN, .revents = 0};
  return poll(&waiting, 1, milliseconds) > 0;
}

// False at the end.
bool read_more(int socket, std::string& text) {
  std::array<char, 4096> buffer{};
  const ssize_t count = read(socket, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), static_cast<std::size_t>(count));
  return count > 0;
}

}  // namespace

std::string Exit::text() const {
  if (signal == 0) return "ended with status " + std::to_string(status);
  return "was killed by signal " + std::to_string(signal) + " (" + strsignal(signal) + ")";
}

Child::Child(Invocation invocation, StopRequest stop)
    : own_group_(invocation.talks != Talks::to_the_user), stop_(std::move(stop)) {
  std::vector<std::string> variables = with_inherited(invocation.variables);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error{errno, std::generic_category()};
  }
  const int error =
      spawn(invocation, ends[1], c_strings(invocation.words).data(), c_strings(variables).data(), process_);
  close(ends[1]);
  socket_ = ends[0];
  if (error != 0) {
    close(socket_);
    throw std::system_error{error, std::generic_category()};
  }
}

Child::~Child() {
  if (!exit_) {
    send_signal(SIGKILL);
    waitpid(process_, nullptr, 0);
    while (readable(socket_, dying_milliseconds) && read_more(socket_, unread_)) unread_.clear();
  }
  close(socket_);
}

void Child::send_signal(int signal) const {
  if (!exit_) kill(own_group_ ? -process_ : process_, signal);
}

void Child::write_line(const std::string& line) const {
  const std::string text = line + "\n";
  send(socket_, text.data(), text.size(), MSG_NOSIGNAL);
}

void Child::require_patience(Clock::time_point deadline) const {
  if (stop_ && stop_()) throw Stopped{};
  if (Clock::now() > deadline) throw TimedOut{};
}

std::optional<std::string> Child::read_line(Clock::time_point deadline) {
  std::size_t end = unread_.find('\n');
  while (end == std::string::npos) {
    const bool ready = readable(socket_, poll_milliseconds);
    require_patience(ready ? no_deadline : deadline);
    const std::size_t searched = unread_.size();
    if (ready && !read_more(socket_, unread_)) {
      return unread_.empty() ? std::nullopt : std::optional{std::exchange(unread_, "")};
    }
    end = unread_.find('\n', searched);
  }
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return line;
}

bool Child::ends_by(Clock::time_point deadline) {
  if (exit_) return true;
  int status = 0;
  while (waitpid(process_, &status, WNOHANG) == 0) {
    require_patience(no_deadline);
    if (Clock::now() > deadline) return false;
    std::this_thread::sleep_for(exit_check_interval);
  }
  exit_ = WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)} : Exit{.status = WEXITSTATUS(status)};
  return true;
}

Exit Child::finish(Clock::time_point deadline) {
  shutdown(socket_, SHUT_WR);
  if (!ends_by(deadline)) throw TimedOut{};
  return exit_.value();
}

std::vector<Transcript> run_all(std::span<const Invocation> invocations, const StopRequest& stop,
                                Clock::time_point deadline) {
  const std::size_t cores = usable_cores();
  std::vector<Transcript> transcripts(invocations.size());
  std::deque<Child> running;
  auto next = invocations.begin();
  for (Transcript& transcript : transcripts) {
    while (next != invocations.end() && running.size() < cores) running.emplace_back(*next++, stop);
    while (auto line = running.front().read_line(deadline)) transcript.lines.push_back(std::move(*line));
    transcript.exit = running.front().finish(deadline);
    running.pop_front();
  }
  return transcripts;
}

std::size_t usable_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return static_cast<std::size_t>(std::max(1, CPU_COUNT(&cores)));
}

}  // namespace cacheprobe::process
