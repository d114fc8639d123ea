#include "bench/driver/worker.hpp"

#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <span>
#include <stdexcept>
#include <utility>

#include "bench/driver/pipeline.hpp"

namespace renderscale::bench {
namespace {

constexpr unsigned kPatienceSeconds = 300;

struct Reply {
  bool failed = false;
  double seconds = 0;
  std::array<char, VK_MAX_PHYSICAL_DEVICE_NAME_SIZE> text{};  ///< what failed, or in the first reply the device

  static Reply saying(bool failed, const char* text) {
    Reply reply{.failed = failed};
    std::snprintf(reply.text.data(), reply.text.size(), "%.*s", static_cast<int>(std::strcspn(text, "\n")), text);
    return reply;
  }
};

bool sendAll(int socket, const void* data, size_t bytes) {
  return send(socket, data, bytes, MSG_NOSIGNAL) == static_cast<ssize_t>(bytes);
}

bool receiveAll(int socket, void* data, size_t bytes) {
  return recv(socket, data, bytes, MSG_WAITALL) == static_cast<ssize_t>(bytes);
}

Reply answer(const test::Device& device, const Clock& clock, const std::vector<uint32_t>& words) try {
  return {.seconds = timePipeline(device, clock, words)};
} catch (const std::exception& error) {
  return Reply::saying(true, error.what());
}

void serve(int socket, const Clock& clock) try {
  const rlimit noCoreDumps{};
  setrlimit(RLIMIT_CORE, &noCoreDumps);
  const test::Device device(test::Validation::Off);
  warmUp(device, clock);

  Reply reply = Reply::saying(false, device.properties().deviceName);
  size_t count = 0;
  while (sendAll(socket, &reply, sizeof(reply)) && receiveAll(socket, &count, sizeof(count))) {
    std::vector<uint32_t> words(count);
    if (!receiveAll(socket, words.data(), std::span(words).size_bytes())) return;
    alarm(kPatienceSeconds);
    reply = answer(device, clock, words);
    alarm(0);
  }
} catch (const std::exception& error) {
  const Reply reply = Reply::saying(true, error.what());
  sendAll(socket, &reply, sizeof(reply));
}

}  // namespace

std::string Worker::start() {
  stop();
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw std::runtime_error("can't make a socket pair");
  std::fflush(stdout);
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error("can't start a process");
  if (child == 0) {
    close(ends[0]);
    serve(ends[1], clock_);
    _exit(0);
  }
  close(ends[1]);
  child_ = child;
  socket_ = ends[0];

  Reply reply;
  if (!receiveAll(socket_, &reply, sizeof(reply))) throw std::runtime_error("the driver crashed as it started");
  if (reply.failed) throw std::runtime_error(reply.text.data());
  return reply.text.data();
}

Attempt Worker::time(const std::vector<uint32_t>& words) {
  if (child_ == 0) start();
  const size_t count = words.size();
  Reply reply;
  if (sendAll(socket_, &count, sizeof(count)) && sendAll(socket_, words.data(), std::span(words).size_bytes()) &&
      receiveAll(socket_, &reply, sizeof(reply))) {
    return {reply.seconds, reply.failed ? "refused (" + std::string(reply.text.data()) + ")" : ""};
  }
  const int status = stop();
  return {.failure = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? "timed out" : "crashed"};
}

int Worker::stop() {
  if (child_ == 0) return 0;
  // Closing would not tell the child, since a later one has inherited this end.
  shutdown(socket_, SHUT_RDWR);
  close(socket_);
  int status = 0;
  waitpid(std::exchange(child_, 0), &status, 0);
  return status;
}

}  // namespace renderscale::bench
