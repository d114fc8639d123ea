#include "files.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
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

/// Unlike any other, even one that a killed process with the same id left behind.
std::string draftName() {
  static size_t count = 0;
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return ".renderscale-" + std::to_string(getpid()) + '-' + std::to_string(now) + '-' + std::to_string(count++);
}

}  // namespace

void FileCloser::operator()(std::FILE* file) const {
  if (file != stdin && file != stdout) std::fclose(file);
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

OutputFile::OutputFile(const std::string& path) : path_(path) {
  if (path == kStandardStream) {
    file_.reset(stdout);
    return;
  }
  std::error_code unreadable;  // opening the file fails for the same cause
  const fs::file_status existing = fs::status(path_, unreadable);
  if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    file_ = open(path_, "wb");
  } else {
    openDraft(existing);
  }
  if (!file_) fail();
}

void OutputFile::openDraft(const fs::file_status& replaced) {
  if (fs::exists(replaced) && fs::is_symlink(path_)) path_ = fs::canonical(path_);
  draft_ = path_.parent_path() / draftName();
  file_ = open(draft_, "wbx");
  std::error_code ignored;  // again, opening the file gives the cause
  if (!file_) {
    fs::create_directories(path_.parent_path(), ignored);
    file_ = open(draft_, "wbx");
  }
  if (file_ && fs::exists(replaced)) fs::permissions(draft_, replaced.permissions(), ignored);
}

OutputFile::~OutputFile() {
  file_.reset();
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() || std::fflush(file_.get()) != 0) fail();
}

void OutputFile::commit() {
  if (draft_.empty()) return;
  if (std::fclose(file_.release()) != 0) fail();
  fs::rename(draft_, path_);
  draft_.clear();
}

void OutputFile::fail() const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "can't write " + path_.string());
}

}  // namespace renderscale::cli
