#version 450
// For a sampler with unnormalized coordinates, as in DXVK's last pass.
layout(constant_id = 0) const int width = 1;
layout(constant_id = 1) const int height = 1;
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 result;

void main() { result = textureLod(picture, vec2(1 - place.x, place.y) * vec2(width, height), 0); }
