#pragma once

#include <chrono>
#include <cstddef>

namespace renderscale::cli {

/// A bar on standard error, drawn only if that is a terminal.
class ProgressBar {
public:
  ProgressBar(size_t total, bool wanted);

  void show(size_t done);
  /// Makes room for other text. The next show() brings the bar back.
  void clear();

private:
  size_t total_;
  bool enabled_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point drawn_;
};

}  // namespace renderscale::cli
