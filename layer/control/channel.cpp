#include "channel.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <sstream>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace renderscale::control {
namespace {

constexpr size_t kMaxRequestBytes = size_t{64} << 10;
constexpr size_t kMaxAnswerBytes = size_t{256} << 20;
constexpr time_t kServerPatience = 1;  // seconds
constexpr time_t kClientPatience = 5;
constexpr std::string_view kSocketSuffix = ".socket";

template <class Result>
Result checked(Result result, const std::string& what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

std::string folderPath() {
  if (const char* given = std::getenv("RENDERSCALE_CONTROL"); given && *given) return given;
  if (const char* runtime = std::getenv("XDG_RUNTIME_DIR"); runtime && *runtime == '/')
    return std::string(runtime) + "/renderscale";
  return "/tmp/renderscale-" + std::to_string(geteuid());
}

/// Opens the sockets' folder, and checks that it is the user's alone. In /tmp, another user could have made it first.
Descriptor openFolder() {
  const std::string path = folderPath();
  if (mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) checked(-1, path);
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), path);
  struct stat facts {};
  checked(fstat(folder, &facts), path);
  if (facts.st_uid != geteuid() || (facts.st_mode & (S_IRWXG | S_IRWXO)) != 0)
    throw std::runtime_error(path + " must be a folder that is yours alone");
  return folder;
}

/// A path that leads to the very folder that openFolder() checked. It is short enough for a socket address, however
/// long the folder's real path is.
std::string pathOf(const Descriptor& folder) { return "/proc/self/fd/" + std::to_string(folder); }

/// Calls bind() or connect().
int useAddress(auto call, int socket, const Descriptor& folder, const std::string& name) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  (pathOf(folder) + '/' + name).copy(address.sun_path, sizeof address.sun_path - 1);
  return call(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

Descriptor newSocket(int flags = 0) { return {socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0), "socket"}; }

void setPatience(int socket, time_t seconds) {
  const timeval limit{seconds, 0};
  for (const int way : {SO_RCVTIMEO, SO_SNDTIMEO})
    checked(setsockopt(socket, SOL_SOCKET, way, &limit, sizeof limit), "setsockopt");
}

ucred peerOf(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  checked(getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size), "getsockopt");
  return peer;
}

// A connection carries one message each way. The sender marks the message's end by shutting down its side.

void sendMessage(int socket, std::string_view message) {
  while (!message.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(socket, message.data(), message.size(), MSG_NOSIGNAL));
    message.remove_prefix(static_cast<size_t>(checked(sent, "send")));
  }
  checked(shutdown(socket, SHUT_WR), "shutdown");
}

std::string receiveMessage(int socket, size_t maxBytes) {
  std::string message;
  std::array<char, 4096> part{};
  while (const ssize_t size = TEMP_FAILURE_RETRY(recv(socket, part.data(), part.size(), 0))) {
    if (size < 0) throw std::runtime_error("it does not answer");
    message.append(part.data(), static_cast<size_t>(size));
    if (message.size() > maxBytes) throw std::runtime_error("the message is too long");
  }
  return message;
}

// In a request, each name and each value ends with a zero, the one byte that no path holds. One more zero ends the
// request, as in "scale\0" "2\0" "\0".

std::string encode(const Request& request) {
  std::string message;
  for (const auto& [name, value] : request) message += name + '\0' + value + '\0';
  return message + '\0';
}

Request decode(const std::string& message) {
  Request request;
  std::istringstream parts(message);
  for (std::string name, value; std::getline(parts, name, '\0') && std::getline(parts, value, '\0');)
    request.emplace_back(name, value);
  if (encode(request) != message) throw std::runtime_error("the request is not whole");
  return request;
}

}  // namespace

Descriptor::Descriptor(int number, const std::string& what) : number_(checked(number, what)) {}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Server::Server(std::function<std::string(const Request&)> answer)
    : answer_(std::move(answer)),
      owner_(getpid()),
      folder_(openFolder()),
      // The name includes the time, since programs in two containers can have the same process id.
      name_(std::to_string(owner_) + '-' + std::to_string(std::chrono::steady_clock::now().time_since_epoch().count())),
      socket_(newSocket(SOCK_NONBLOCK)),
      stop_(eventfd(0, EFD_CLOEXEC), "eventfd") {
  // The socket gets its suffix only once it listens. A client that found it earlier would take it for a crashed
  // program's socket, and remove it.
  const std::string early = std::exchange(name_, name_ + std::string(kSocketSuffix));
  checked(useAddress(bind, socket_, folder_, early), "bind");
  fchmodat(folder_, early.c_str(), S_IRUSR | S_IWUSR, 0);
  checked(listen(socket_, SOMAXCONN), "listen");
  checked(renameat(folder_, early.c_str(), folder_, name_.c_str()), "rename");

  struct SignalsBlocked {
    SignalsBlocked() {
      sigset_t all;
      sigfillset(&all);
      pthread_sigmask(SIG_SETMASK, &all, &before);
    }
    ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
    sigset_t before{};
  } const inheritedByTheThread;
  thread_ = std::make_unique<std::thread>([this] { serve(); });
}

Server::~Server() {
  if (getpid() != owner_) {
    static_cast<void>(thread_.release());  // a forked child has no such thread
    return;
  }
  removeSocket();
  eventfd_write(stop_, 1);
  thread_->join();
}

void Server::removeSocket() const {
  if (getpid() == owner_) unlinkat(folder_, name_.c_str(), 0);
}

void Server::serve() const {
  pthread_setname_np(pthread_self(), "renderscale");
  std::array<pollfd, 2> events{{{stop_, POLLIN, 0}, {socket_, POLLIN, 0}}};
  while (TEMP_FAILURE_RETRY(poll(events.data(), events.size(), -1)) > 0 && events[0].revents == 0 &&
         events[1].revents == POLLIN) {
    const int accepted = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC);
    if (accepted < 0) {
      poll(events.data(), 1, 100);  // the program may be out of descriptors: don't spin
      continue;
    }
    try {
      const Descriptor client(accepted, "accept");
      if (peerOf(client).uid != geteuid()) continue;
      setPatience(client, kServerPatience);
      sendMessage(client, answer_(decode(receiveMessage(client, kMaxRequestBytes))));
    } catch (const std::exception&) {
      // That client goes without an answer. The program is none the worse.
    }
  }
}

std::vector<Client> Client::findAll() {
  const Descriptor folder = openFolder();
  std::vector<Client> clients;
  for (const auto& entry : std::filesystem::directory_iterator(pathOf(folder))) {
    const std::string name = entry.path().filename();
    if (std::error_code gone; !name.ends_with(kSocketSuffix) || !entry.is_socket(gone)) continue;
    const Descriptor probe = newSocket(SOCK_NONBLOCK);
    if (useAddress(connect, probe, folder, name) == 0)
      clients.push_back({name, peerOf(probe).pid});
    else if (errno == ECONNREFUSED)
      unlinkat(folder, name.c_str(), 0);
  }
  std::ranges::sort(clients, {}, &Client::process_);
  return clients;
}

std::string Client::ask(const Request& request) const {
  const Descriptor socket = newSocket();
  setPatience(socket, kClientPatience);
  checked(useAddress(connect, socket, openFolder(), socket_), "connect");
  sendMessage(socket, encode(request));
  std::string answer = receiveMessage(socket, kMaxAnswerBytes);
  if (answer.empty()) throw std::runtime_error("it does not answer");
  return answer;
}

}  // namespace renderscale::control
