#include "support/pacing/server_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>

#include "support/pacing/observe.hpp"

namespace renderscale::test {

ServerProcess::ServerProcess() {
  std::string folder = std::filesystem::temp_directory_path() / "renderscale-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
  folder_ = folder;
  for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"}) unsetenv(variable);
  setenv("XDG_RUNTIME_DIR", folder_.c_str(), 1);
}

ServerProcess::~ServerProcess() {
  if (process_ > 0) {
    kill(process_, SIGTERM);
    waitpid(process_, nullptr, 0);
  }
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void ServerProcess::start(std::vector<std::string> command, const std::function<bool()>& ready) {
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  const std::string out = output();
  const std::string log = folder_ / "stderr";
  process_ = fork();
  if (process_ < 0) throw std::runtime_error("cannot start " + command[0]);
  if (process_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);  // in case the test crashes
    dup2(creat(out.c_str(), S_IRUSR | S_IWUSR), STDOUT_FILENO);
    dup2(creat(log.c_str(), S_IRUSR | S_IWUSR), STDERR_FILENO);
    execvp(arguments[0], arguments.data());
    _exit(EXIT_FAILURE);
  }
  until([&] {
    if (waitpid(process_, nullptr, WNOHANG) == 0) return ready();
    process_ = 0;
    std::string said;
    std::getline(std::ifstream(log), said, '\0');
    throw std::runtime_error(command[0] + " is not installed, or has stopped\n" + said);
  });
}

std::string startXvfb(ServerProcess& server) {
  const std::string screen = std::to_string(kXvfbWidth) + "x" + std::to_string(kXvfbHeight) + "x24";
  // It takes a display number that is free, and prints it once it listens.
  std::string number;
  server.start(
      {"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", screen, "-fbdir", server.folder()},
      [&] { return std::getline(std::ifstream(server.output()), number).good(); });
  return ":" + number;
}

}  // namespace renderscale::test
