#include <renderscale/policy.hpp>

namespace renderscale {
namespace {

struct Wording {
  std::string_view name;
  std::string_view description;
};

Wording wording(Cause cause) {
  switch (cause) {
    case Cause::NotDrawn: return {"not_drawn", "nothing has drawn to it since it was created or filled"};
    case Cause::Requested: return {"requested", "drawn to at the requested scale"};
    case Cause::Override: return {"override", "it has been given a scale of its own"};
    case Cause::Ineligible: return {"ineligible", "it, a view or an alias is of a kind that is never scaled"};
    case Cause::Data: return {"data", "it looks like data, not like a picture"};
    case Cause::Shader: return {"shader", "a shader needs it native"};
    case Cause::Readback: return {"readback", "the guest reads it back"};
    case Cause::Uploads:
      return {"uploads", "the guest keeps writing it from the CPU or, below scale 1, from a native texture"};
    case Cause::SharedPass: return {"shared_pass", "a shader or another target of its pass needs this scale"};
    case Cause::NativeInputs: return {"native_inputs", "written by a kernel that works only on native images"};
    case Cause::DeviceLimit: return {"device_limit", "its pass would be too large for the device"};
    case Cause::MipChain: return {"mip_chain", "a target of its pass would be too small for its levels"};
    case Cause::Memory: return {"memory", "there is no memory for more"};
    case Cause::Blur: return {"blur", "a blur writes or reads it, and nothing sees its detail"};
    case Cause::NativeTexels: return {"native_texels", "a shader weights, unpacks or counts its texels"};
    case Cause::DrawnOnce: return {"drawn_once", "it is as large as an atlas, and is not drawn to frame after frame"};
  }
  return {};
}

}  // namespace

std::string_view name(Cause cause) { return wording(cause).name; }
std::string_view describe(Cause cause) { return wording(cause).description; }

}  // namespace renderscale
