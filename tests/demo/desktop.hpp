// An X server of the test's own, which DISPLAY names while it lives.
#pragma once

#include "app/headless.hpp"
#include "support/pacing/server_process.hpp"

namespace renderscale::test {

class Desktop {
public:
  Desktop();

  /// Acts as the user, by xdotool's commands.
  static void act(const std::string& commands);
  /// What the server shows in its top left corner.
  [[nodiscard]] demo::Screenshot screenshot(Extent size) const;

private:
  ServerProcess server_;
};

}  // namespace renderscale::test
