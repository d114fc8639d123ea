// The driver, in a child process. A crash then costs one module, and a new process has no shaders cached in memory.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "bench/driver/clock.hpp"

namespace renderscale::bench {

struct Attempt {
  double seconds = 0;
  std::string failure{};  ///< empty if there was a pipeline
};

/// The parent must never use Vulkan itself: drivers don't survive a fork.
class Worker {
public:
  explicit Worker(Clock clock) : clock_(clock) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  /// Starts a process, and returns the name of its device. Throws if there is none.
  std::string start();
  /// Starts a process if there is none.
  Attempt time(const std::vector<uint32_t>& words);
  /// Ends the process, if there is one, and returns its wait status.
  int stop();

private:
  Clock clock_;
  pid_t child_ = 0;
  int socket_ = -1;
};

}  // namespace renderscale::bench
