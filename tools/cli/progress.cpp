#include "progress.hpp"

#include <unistd.h>

#include <cstdio>
#include <string>

namespace renderscale::cli {
namespace {

constexpr size_t kWidth = 40;
constexpr std::chrono::milliseconds kRedrawInterval{50};

}  // namespace

ProgressBar::ProgressBar(size_t total, bool wanted) : total_(total), enabled_(wanted && isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(size_t done) {
  if (!enabled_) return;
  const auto now = std::chrono::steady_clock::now();
  if (visible_ && now - drawn_ < kRedrawInterval) return;
  std::string bar(kWidth * done / total_, '#');
  bar.resize(kWidth, '.');
  std::fprintf(stderr, "\r[%s] %zu/%zu", bar.c_str(), done, total_);
  visible_ = true;
  drawn_ = now;
}

void ProgressBar::clear() {
  if (visible_) std::fputs("\r\033[K", stderr);
  visible_ = false;
}

}  // namespace renderscale::cli
