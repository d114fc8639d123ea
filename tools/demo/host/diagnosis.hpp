// Why each texture has its scale, for the panel and for --textures.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include <renderscale/policy.hpp>

namespace renderscale::demo {

struct TextureRow {
  std::string name;
  TextureState state;
  std::string blame;  ///< the shader or the texture behind its cause, if there is one
};

struct Diagnosis {
  std::vector<TextureRow> textures;
  Statistics statistics;
  std::deque<std::string> log;  ///< the policy's last lines, newest first
};

/// As rule files spell it.
std::string hashText(uint64_t hash);
void print(const Diagnosis& diagnosis);

}  // namespace renderscale::demo
