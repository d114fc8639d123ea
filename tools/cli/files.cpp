#include "files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <system_error>

#include "command.hpp"

namespace renderscale::cli {
namespace fs = std::filesystem;
namespace {

/// Unbuffered, since files are read and written in large pieces. Null on failure.
File open(const fs::path& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode));
  if (file) std::setvbuf(file.get(), nullptr, _IONBF, 0);
  return file;
}

/// stdout or stderr, if the path leads to the same file. Opening that file again would give it a second write position,
/// apart from the one that the shell shares with us.
std::FILE* standardStreamAt(const fs::path& path) {
  struct stat named {};
  if (stat(path.c_str(), &named) != 0) return nullptr;
  for (std::FILE* stream : {stdout, stderr}) {
    struct stat opened {};
    if (fstat(fileno(stream), &opened) == 0 && opened.st_dev == named.st_dev && opened.st_ino == named.st_ino)
      return stream;
  }
  return nullptr;
}

/// A name for a temporary file. It holds the time, since a killed process with the same id may have left one behind.
std::string draftName() {
  static size_t count = 0;
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return ".renderscale-" + std::to_string(getpid()) + '-' + std::to_string(now) + '-' + std::to_string(count++);
}

}  // namespace

void FileCloser::operator()(std::FILE* file) const {
  if (file != stdin && file != stdout && file != stderr) std::fclose(file);
}

bool isStream(const fs::path& path) {
  const fs::path folder = path.parent_path();
  return path == kStandardStream || folder == "/dev" || folder == "/dev/fd" || folder == "/proc/self/fd" ||
         standardStreamAt(path) != nullptr;
}

std::string readInput(const std::string& path, size_t limit) {
  const File file = path == kStandardStream ? File(stdin) : open(path, "rb");
  std::string bytes;
  std::array<char, size_t{64} << 10> chunk;
  while (file && !std::feof(file.get()) && !std::ferror(file.get()) && bytes.size() <= limit)
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
  if (!file || std::ferror(file.get())) throw std::system_error(errno, std::generic_category(), "can't read it");
  return bytes;
}

/// A temporary file that is removed unless it gets its real name, even if a signal ends the process. For the signal's
/// handler, the drafts form a stack, so they must be destroyed in reverse order.
class OutputFile::Draft {
public:
  explicit Draft(const fs::path& folder) : path_(folder / draftName()), outer_(innermost) {
    [[maybe_unused]] static const bool handled = handleSignals();
    innermost = this;
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (!renamed_) unlink(path_.c_str());
    innermost = outer_;
  }

  [[nodiscard]] const fs::path& path() const { return path_; }
  [[nodiscard]] bool rename(const fs::path& to) { return renamed_ = std::rename(path_.c_str(), to.c_str()) == 0; }

private:
  static bool handleSignals() {
    for (const int signal : {SIGALRM, SIGHUP, SIGINT, SIGPIPE, SIGPROF, SIGTERM, SIGXFSZ})
      if (std::signal(signal, removeAllAndDie) == SIG_IGN) std::signal(signal, SIG_IGN);
    return true;
  }

  static void removeAllAndDie(int signal) {
    for (const Draft* draft = innermost; draft != nullptr && draft->owner_ == getpid(); draft = draft->outer_)
      unlink(draft->path_.c_str());
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }

  static inline std::atomic<const Draft*> innermost;
  fs::path path_;
  const Draft* outer_;
  pid_t owner_ = getpid();  ///< a worker inherits its parent's drafts, and must not remove them
  bool renamed_ = false;
};

OutputFile::OutputFile(const std::string& path) : path_(path) {
  if (path == kStandardStream) {
    file_.reset(stdout);
    return;
  }
  std::error_code unreadable;  // opening the file fails for the same cause
  const fs::file_status existing = fs::status(path_, unreadable);
  if (fs::exists(existing) && (!fs::is_regular_file(existing) || isStream(path_))) {
    file_.reset(standardStreamAt(path_));
    if (!file_) file_ = open(path_, "ab");
  } else {
    openDraft(existing);
  }
  if (!file_) fail();
}

void OutputFile::openDraft(const fs::file_status& replaced) {
  if (fs::exists(replaced) && fs::is_symlink(path_)) path_ = fs::canonical(path_);
  draft_ = std::make_unique<Draft>(path_.parent_path());
  file_ = open(draft_->path(), "wbx");
  std::error_code ignored;  // again, opening the file gives the cause
  if (!file_) {
    fs::create_directories(path_.parent_path(), ignored);
    file_ = open(draft_->path(), "wbx");
  }
  if (file_ && fs::exists(replaced)) fs::permissions(draft_->path(), replaced.permissions(), ignored);
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() || std::fflush(file_.get()) != 0) fail();
}

void OutputFile::commit() {
  if (!draft_) return;
  if (std::fclose(file_.release()) != 0 || !draft_->rename(path_)) fail();
  draft_.reset();
}

void OutputFile::fail() const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "can't write " + path_.string());
}

}  // namespace renderscale::cli
