// The control channel: a Unix socket for each program, in a folder that only the user can enter. A client sends one
// request, and reads one answer. Failures throw.
#pragma once

#include <functional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <sys/types.h>

namespace renderscale::control {

/// The names of settings, with their new values. An empty request asks for the status.
using Request = std::vector<std::pair<std::string, std::string>>;

/// Owns a file descriptor.
class Descriptor {
public:
  /// Throws if `number` is -1, with a message made of `what` and errno.
  Descriptor(int number, const std::string& what);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor();
  operator int() const { return number_; }

private:
  int number_;
};

/// The program's end of the channel. It answers on a thread of its own, which takes none of the program's signals.
class Server {
public:
  explicit Server(std::function<std::string(const Request&)> answer);
  ~Server();

  /// Removes the socket's file, for a process that ends without running the destructor.
  void removeSocket() const;

private:
  void serve() const;

  std::function<std::string(const Request&)> answer_;
  pid_t owner_;
  Descriptor folder_;
  std::string name_;
  Descriptor socket_;
  Descriptor stop_;
  std::unique_ptr<std::thread> thread_;
};

/// The player's end of the channel to one program.
class Client {
public:
  /// Returns a client for each of the user's programs, by rising process id. Removes the sockets of crashed programs.
  static std::vector<Client> findAll();

  [[nodiscard]] pid_t process() const { return process_; }
  /// Returns the program's answer. Throws after a few seconds without one, as happens if the program is suspended.
  [[nodiscard]] std::string ask(const Request& request) const;

private:
  Client(std::string socket, pid_t process) : socket_(std::move(socket)), process_(process) {}

  std::string socket_;
  pid_t process_;
};

}  // namespace renderscale::control
