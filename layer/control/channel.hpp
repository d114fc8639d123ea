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

/// The names of settings, with their new values. With none, it asks for the status.
using Request = std::vector<std::pair<std::string, std::string>>;

/// Owns a file descriptor.
class Descriptor {
public:
  /// Throws for -1, with errno and `what`.
  Descriptor(int number, const std::string& what);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor();
  operator int() const { return number_; }

private:
  int number_;
};

/// The program's end. It answers on a thread of its own, which takes none of the program's signals.
class Server {
public:
  explicit Server(std::function<std::string(const Request&)> answer);
  ~Server();

  /// For a process that ends without the destructor.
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

/// The player's end, to one program.
class Client {
public:
  /// One for each of the user's programs, by rising process id. It removes the sockets of those that have crashed.
  static std::vector<Client> findAll();

  [[nodiscard]] pid_t process() const { return process_; }
  /// Gives up after a few seconds, as for a program that is stopped.
  [[nodiscard]] std::string ask(const Request& request) const;

private:
  Client(std::string socket, pid_t process) : socket_(std::move(socket)), process_(process) {}

  std::string socket_;
  pid_t process_;
};

}  // namespace renderscale::control
