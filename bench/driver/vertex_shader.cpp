#include "bench/driver/vertex_shader.hpp"

#include <sstream>

#include "support/spirv.hpp"

namespace renderscale::bench {

std::vector<uint32_t> makeVertexShader(std::span<const verify::Varying> varyings) {
  static uint32_t serial = 0;
  std::ostringstream head;
  std::ostringstream body;
  head << "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
  body << "void main() {\n  float x = gl_VertexIndex;\n  gl_Position = vec4(x, x * x, 0, " << ++serial << ");\n";

  // Drivers fold constant and equal components into the fragment shader, so each gets a value of its own.
  uint32_t factor = 2;
  for (size_t i = 0; i < varyings.size(); ++i) {
    const verify::Varying& varying = varyings[i];
    head << "layout(location = " << varying.location;
    if (varying.component != 0) head << ", component = " << varying.component;
    head << ") out " << varying.glslType() << " v" << i << ";\n";
    body << "  v" << i << " = " << varying.glslType() << "(";
    for (uint32_t c = 0; c < varying.length; ++c) body << (c == 0 ? "" : ", ") << "x * " << factor++;
    body << ");\n";
  }
  return test::compile(Stage::Vertex, head.str() + body.str() + "}\n");
}

}  // namespace renderscale::bench
