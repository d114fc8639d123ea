#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>

namespace renderscale::test {

/// A shader that the patcher changes.
inline constexpr const char* kCopy = R"(#version 450
layout(binding = 0) uniform sampler2D scene;
layout(location = 0) out vec4 color;
void main() { color = texelFetch(scene, ivec2(gl_FragCoord.xy), 0); }
)";

/// One that it leaves alone.
inline constexpr const char* kPlain = "#version 450\nvoid main() {}\n";

/// Runs commands as a user would, in an empty folder, with the tool on the path.
class Shell : public testing::Test {
protected:
  Shell();
  ~Shell() override;

  /// Returns the exit code, and fills out_ and err_.
  int run(const std::string& command);
  testing::AssertionResult succeeds(const std::string& command);
  /// With exit code 1, and this in standard error.
  testing::AssertionResult fails(const std::string& command, const std::string& message);

  void write(const std::string& path, const std::string& content) const;
  [[nodiscard]] std::string read(const std::string& path) const;
  /// Sorted, at any depth, hidden ones too.
  [[nodiscard]] std::vector<std::string> files(const std::string& folder = ".") const;

  std::string out_;
  std::string err_;

private:
  std::filesystem::path folder_;
};

}  // namespace renderscale::test
