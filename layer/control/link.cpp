#include "link.hpp"

#include <cinttypes>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>

#include <unistd.h>

#include <renderscale/game_rules.hpp>

#include "channel.hpp"
#include "status.hpp"

namespace renderscale::control {
namespace {

/// What the devices of a process share. The lock order is serverMutex_, linksMutex_, Gpu::mutex, settingsMutex_.
class Process {
public:
  /// The instance is never destroyed, since most programs exit with a device and the channel's thread still alive.
  static Process& instance() {
    static Process* const process = [] {
      std::atexit([] { instance().removeSocket(); });
      return new Process;
    }();
    return *process;
  }

  void add(const Link& link) {
    const std::scoped_lock lock(serverMutex_, linksMutex_);
    links_.push_back(&link);
    if (server_) return;
    try {
      server_ = std::make_unique<Server>([this](const Request& request) { return answer(request); });
    } catch (const std::exception& error) {
      say(std::string("set and status won't reach this program: ") + error.what());
    }
  }

  void remove(const Link& link) {
    const std::scoped_lock serverLock(serverMutex_);
    std::unique_lock linksLock(linksMutex_);
    std::erase(links_, &link);
    if (!links_.empty()) return;
    linksLock.unlock();  // the server's thread, which reset() joins, may be waiting for this lock
    server_.reset();
  }

  Settings settings() {
    const std::scoped_lock lock(settingsMutex_);
    return settings_;
  }
  [[nodiscard]] uint32_t revision() const { return revision_.load(std::memory_order_acquire); }

private:
  void removeSocket() {
    const std::unique_lock lock(serverMutex_, std::try_to_lock);
    if (lock && server_) server_->removeSocket();
  }

  /// Applies all of the request's changes, or else applies none and returns the error.
  std::optional<std::string> change(const Request& request) {
    Settings changed = settings();
    for (const auto& [name, text] : request) {
      const auto setting = std::ranges::find(allSettings(), name, &Setting::name);
      if (setting == allSettings().end() || !setting->isLive) return "'" + name + "' can't be set";
      if (const auto error = setting->assign(text, changed)) return name + ": " + *error;
    }
    const std::scoped_lock lock(settingsMutex_);
    settings_ = std::move(changed);
    ++revision_;
    return std::nullopt;
  }

  std::string answer(const Request& request) {
    if (!request.empty()) return outcomeAsJson(change(request));
    const std::scoped_lock lock(linksMutex_);
    return statusAsJson(settings(), links_);
  }

  std::mutex serverMutex_;
  std::unique_ptr<Server> server_;
  std::mutex linksMutex_;
  std::vector<const Link*> links_;
  std::mutex settingsMutex_;
  Settings settings_ = settingsFromEnvironment();
  std::atomic<uint32_t> revision_ = 0;
};

}  // namespace

Link::Link(std::function<DeviceStatus()> describe) : describe_(std::move(describe)) { Process::instance().add(*this); }

Link::~Link() { Process::instance().remove(*this); }

Settings Link::settings() {
  revision_ = Process::instance().revision();  // first, so that a change between these lines is not missed
  return Process::instance().settings();
}

bool Link::hasNewSettings() const { return revision_ != Process::instance().revision(); }

bool Link::endFrame() {
  const Time now = std::chrono::steady_clock::now();
  const Time before = lastPresent_.exchange(now, std::memory_order_relaxed);
  const uint64_t frame = frames_.fetch_add(1, std::memory_order_relaxed);
  if (frame > 0) frameTimes_[(frame - 1) % kFrameHistory].store(now - before, std::memory_order_relaxed);
  return hasNewSettings();
}

std::vector<Duration> Link::frameTimes() const {
  const uint64_t count = std::clamp<uint64_t>(frames_, 1, kFrameHistory + 1) - 1;
  return {frameTimes_.begin(), frameTimes_.begin() + static_cast<ptrdiff_t>(count)};
}

void dumpShader(const Settings& settings, std::span<const uint32_t> words) {
  if (settings.shaderFolder.empty()) return;
  std::array<char, 32> name{};
  std::snprintf(name.data(), name.size(), "/%016" PRIx64 ".spv", shaderHash(std::as_bytes(words)));
  const std::string path = settings.shaderFolder + name.data();
  std::error_code error;
  if (std::filesystem::exists(path, error)) return;

  // The file has another name until it is whole, since several threads or processes may save the same shader at once.
  const std::string partial = path + '.' + std::to_string(gettid());
  std::filesystem::create_directories(settings.shaderFolder, error);
  std::ofstream file(partial, std::ios::binary);
  file.write(reinterpret_cast<const char*>(words.data()), static_cast<std::streamsize>(words.size_bytes()));
  file.close();
  if (file) std::filesystem::rename(partial, path, error);
  if (file && !error) return;
  std::filesystem::remove(partial, error);
  static std::atomic_flag said;
  if (!said.test_and_set()) say("can't save shaders in " + settings.shaderFolder);
}

}  // namespace renderscale::control
