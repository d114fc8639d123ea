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
    vec2 _62 = roundEven(_61);
    bvec2 _73 = equal(_62, vec2(0.0));
    bvec2 _74 = bvec2(all(equal(_60.xy, vec2(1.0))));
    vec2 _76 = mix(vec2(1.0) / _62, vec2(0.0), bvec2(_73.x || _74.x, _73.y || _74.y));
    vec2 _85 = position.xy + (((_61 - _62) * _76) * vec2(position.w * 2.0));
    bvec2 _93 = lessThan(abs(abs(_85) - vec2(1.0)), _76 * vec2(1.0099999904632568359375));
    bvec2 _95 = bvec2(position.w == 1.0);
    vec2 _97 = mix(_85, roundEven(_85), bvec2(_93.x && _95.x, _93.y && _95.y));
    return vec4(_97.x, _97.y, position.z, position.w);
}

void main()
{
    vec4 _100 = rs_entry(1);
    ivec2 _30 = mix(max((ivec2(_100.zw) >> ivec2(level)), ivec2(1)), textureSize(atlas, level), equal(_100.xy, vec2(1.0)));
    gl_PointSize = float(_30.x) * rs_entry(0).xy.x;
    gl_Position = rs_toEdge(gl_Position);
}

