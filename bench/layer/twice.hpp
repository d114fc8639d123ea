// A benchmark of the layer is started by `renderscale run`, and opens one device with the layer and one without.
#pragma once

#include <cstdlib>
#include <memory>
#include <stdexcept>

#include <link.h>

namespace renderscale::bench {

/// The loader reads the variable each time that an instance is made.
template <class Program, class... Arguments>
std::unique_ptr<Program> withoutLayer(const Arguments&... arguments) {
  setenv("RENDERSCALE_DISABLE", "1", 1);
  auto program = std::make_unique<Program>(arguments...);
  unsetenv("RENDERSCALE_DISABLE");
  return program;
}

struct Addresses {
  uintptr_t first = 0;
  uintptr_t end = 0;
};

/// It throws if no instance has loaded the layer.
inline Addresses layersCode() {
  Addresses code;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* found) {
        if (!std::string_view(library->dlpi_name).ends_with("libVkLayer_renderscale.so")) return 0;
        for (const auto* part = library->dlpi_phdr; part != library->dlpi_phdr + library->dlpi_phnum; ++part) {
          const uintptr_t first = library->dlpi_addr + part->p_vaddr;
          if (part->p_type == PT_LOAD && (part->p_flags & PF_X) != 0)
            *static_cast<Addresses*>(found) = {first, first + part->p_memsz};
        }
        return 1;
      },
      &code);
  if (code.first == 0)
    throw std::runtime_error("the layer is not loaded: start this with renderscale run --scale 2 --");
  return code;
}

}  // namespace renderscale::bench
