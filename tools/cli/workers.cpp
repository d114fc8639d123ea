#include "workers.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <deque>
#include <system_error>
#include <thread>
#include <utility>

#include "pipe.hpp"

namespace renderscale::cli {
namespace {

constexpr size_t kNoJob = SIZE_MAX;
/// The parent sleeps this long to let outcomes pile up. Waking for each one would take a core from a worker thousands
/// of times a second.
constexpr std::chrono::milliseconds kPause{2};

void check(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "can't run a worker");
}

/// A number that a process shares with those that it forks.
class SharedNumber {
public:
  explicit SharedNumber(size_t value) {
    void* memory = mmap(nullptr, sizeof(*number_), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    check(memory != MAP_FAILED);
    number_ = new (memory) std::atomic<size_t>(value);
  }
  SharedNumber(const SharedNumber&) = delete;
  SharedNumber& operator=(const SharedNumber&) = delete;
  ~SharedNumber() { munmap(number_, sizeof(*number_)); }

  std::atomic<size_t>& operator*() const { return *number_; }

private:
  std::atomic<size_t>* number_;
};

constexpr int kExitOutOfMemory = 99;

std::atomic<unsigned> memoryLimit;  // in MiB, for the signal's handler

/// Ends this process once its peak memory is over the limit. RLIMIT_AS would not do: it also counts addresses that are
/// only reserved, and sanitizers reserve terabytes.
void checkMemory(int /*signal*/ = 0) {
#ifdef __APPLE__
  constexpr int64_t kUnitsPerMebibyte = 1 << 20;
#else
  constexpr int64_t kUnitsPerMebibyte = 1 << 10;
#endif
  rusage usage{};
  if (memoryLimit != 0 && getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss > memoryLimit * kUnitsPerMebibyte)
    _exit(kExitOutOfMemory);
}

void limitMemory(unsigned mebibytes) {
  constexpr timeval kInterval{.tv_sec = 0, .tv_usec = 20'000};
  memoryLimit = mebibytes;
  std::signal(SIGVTALRM, checkMemory);
  const itimerval timer{kInterval, kInterval};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

/// Where a worker's nowDoing() stores the address of its literal. A fork keeps addresses, so the parent can read it.
std::atomic<size_t>* currentStep;

Death deathOf(int status, const Limits& limits, const char* doing) {
  if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM))
    return {doing, "still not done after " + std::to_string(limits.seconds) + " s; see --time-limit", false};
  if (WIFEXITED(status) && WEXITSTATUS(status) == kExitOutOfMemory)
    return {doing, "takes more than " + std::to_string(limits.mebibytes) + " MiB of memory; see --memory-limit", false};
  const std::string crashed =
      std::string("crashed (") + (WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited") + ')';
  if (doing) return {doing, crashed, true};
  return {doing, "converting it " + crashed + ", as happens on invalid SPIR-V or very deeply nested source", true};
}

class Worker {
public:
  Worker(const Work& work, const SharedNumber& nextJob) : work_(work), nextJob_(nextJob) { start(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (pipe_ < 0) return;
    *nextJob_ = work_.jobs;  // the worker ends after its current job, with no file half written
    while (receiveOutcome([](size_t, const Outcome&) {})) {
    }
    reap();
  }

  /// The pipe that the worker's outcomes come through. Negative once the worker has nothing left to do.
  [[nodiscard]] int pipe() const { return pipe_; }

  /// Call when the pipe has something to read, or has ended.
  void attend() {
    if (receiveOutcome(work_.finished)) return;
    const int status = reap();
    const size_t job = (*currentJob_).exchange(kNoJob);
    const auto* doing = reinterpret_cast<const char*>((*step_).load());
    if (job < work_.jobs && job != lastFinished_) work_.died(job, deathOf(status, work_.limits, doing));
    if (*nextJob_ < work_.jobs) start();
  }

private:
  void start() {
    std::array<int, 2> ends{};
    check(::pipe(ends.data()) == 0);
    process_ = fork();
    check(process_ >= 0);
    close(ends[process_ == 0 ? 0 : 1]);
    if (process_ == 0) serve(ends[1]);
    pipe_ = ends[0];
  }

  /// Never returns or unwinds, since the parent's destructors aren't this process's to run.
  [[noreturn]] void serve(int pipe) noexcept {
    if (work_.limits.mebibytes != 0) limitMemory(work_.limits.mebibytes);
    const itimerval limit{.it_interval = {}, .it_value = {.tv_sec = work_.limits.seconds, .tv_usec = 0}};
    const auto timer = work_.limits.byTheClock ? ITIMER_REAL : ITIMER_PROF;
    currentStep = &*step_;
    for (size_t job = (*nextJob_)++; job < work_.jobs; job = (*nextJob_)++) {
      *currentJob_ = job;
      nowDoing(nullptr);
      setitimer(timer, &limit, nullptr);
      Outcome outcome = work_.run(job);
      if (work_.limits.byTheClock) alarm(0);  // stops the clock, since the parent may be slow to read
      check(sendResult(pipe, {job, std::move(outcome)}));
      // A process's peak memory never falls, so the next job would be blamed if this one went over the limit. In that
      // case the worker ends here, and a new one takes over.
      checkMemory();
    }
    _exit(EXIT_SUCCESS);
  }

  bool receiveOutcome(const std::function<void(size_t, Outcome)>& take) {
    std::optional<JobResult> result = receiveResult(pipe_);
    if (!result) return false;
    lastFinished_ = result->job;
    take(result->job, std::move(result->outcome));
    return true;
  }

  int reap() {
    close(std::exchange(pipe_, -1));
    int status = 0;
    waitpid(process_, &status, 0);
    return status;
  }

  const Work& work_;
  const SharedNumber& nextJob_;
  SharedNumber currentJob_{kNoJob};
  SharedNumber step_{0};
  size_t lastFinished_ = kNoJob;
  pid_t process_ = 0;
  int pipe_ = -1;
};

}  // namespace

void nowDoing(const char* what) { *currentStep = reinterpret_cast<size_t>(what); }

void runInWorkers(const Work& work) {
  const SharedNumber nextJob(0);
  std::deque<Worker> workers;
  while (workers.size() < std::min<size_t>(std::max(work.workers, 1U), work.jobs)) workers.emplace_back(work, nextJob);

  std::vector<pollfd> pipes(workers.size());
  while (std::ranges::any_of(workers, [](const Worker& worker) { return worker.pipe() >= 0; })) {
    for (size_t i = 0; i < workers.size(); ++i) pipes[i] = {workers[i].pipe(), POLLIN, 0};
    if (poll(pipes.data(), pipes.size(), 0) <= 0) {
      std::this_thread::sleep_for(kPause);
      check(poll(pipes.data(), pipes.size(), -1) >= 0 || errno == EINTR);
    }
    for (size_t i = 0; i < workers.size(); ++i)
      if (pipes[i].revents != 0) workers[i].attend();
  }
}

}  // namespace renderscale::cli
