#version 450

layout(push_constant, std430) uniform Sprite
{
    int level;
    vec4 renderScale[2];
};

layout(set = 0, binding = 0) uniform sampler2D atlas;

vec4 rs_entry(int slot)
{
    return renderScale[slot];
}

vec4 rs_toEdge(vec4 position)
{
    vec4 _60 = rs_entry(0);
    vec2 _61 = _60.zw;
    vec2 size = roundEven(_61);
    vec2 halfPixel = mix(mix(vec2(1.0) / size, vec2(0.0), equal(size, vec2(0.0))), vec2(0.0), bvec2(all(equal(_60.xy, vec2(1.0)))));
    vec2 xy = position.xy + (((_61 - size) * halfPixel) * (position.w * 2.0));
    return vec4(mix(xy, mix(xy, roundEven(xy), lessThan(abs(abs(xy) - vec2(1.0)), halfPixel * vec2(1.0099999904632568359375))), bvec2(position.w == 1.0)), position.zw);
}

void main()
{
    vec4 _100 = rs_entry(1);
    ivec2 rs_nativeSize = mix(max((ivec2(_100.zw) >> ivec2(level)), ivec2(1)), textureSize(atlas, level), equal(_100.xy, vec2(1.0)));
    gl_PointSize = float(rs_nativeSize.x) * rs_entry(0).xy.x;
    gl_Position = rs_toEdge(gl_Position);
}

