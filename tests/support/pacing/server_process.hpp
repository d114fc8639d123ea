// A display server that a test starts and stops, with a folder of its own for sockets and logs.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace renderscale::test {

class ServerProcess {
public:
  /// Changes the environment, so that nothing finds the desktop of whoever runs the tests.
  ServerProcess();
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess();

  /// Returns once `ready` is true.
  void start(std::vector<std::string> command, const std::function<bool()>& ready);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path output() const { return folder_ / "stdout"; }

private:
  std::filesystem::path folder_;
  pid_t process_ = 0;
};

inline constexpr uint32_t kXvfbWidth = 1280;
inline constexpr uint32_t kXvfbHeight = 800;

/// Returns the display's name. Its screen is mapped to the file Xvfb_screen0 in the server's folder.
std::string startXvfb(ServerProcess& server);

}  // namespace renderscale::test
