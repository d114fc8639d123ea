#version 450
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 result;

void main() { result = texture(picture, vec2(1 - place.x, place.y)); }
