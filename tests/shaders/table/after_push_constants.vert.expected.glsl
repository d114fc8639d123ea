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

vec4 rs_snap(vec4 position)
{
    vec4 _60 = rs_entry(0);
    vec2 _61 = _60.zw;
    vec2 size = roundEven(_61);
    vec2 pixel = mix(mix(vec2(2.0) / size, vec2(0.0), equal(size, vec2(0.0))), vec2(0.0), bvec2(all(equal(_60.xy, vec2(1.0)))));
    vec2 xy = position.xy + (((_61 - size) * pixel) * position.w);
    vec2 place = xy / vec2(position.w);
    vec2 _87 = roundEven(place);
    vec2 toEdge = ((_87 - place) * size) * vec2(0.5);
    bvec2 isAtEdge = lessThan(abs(toEdge), mix(vec2(0.0), vec2(0.50499999523162841796875), equal(abs(_87), vec2(1.0))));
    vec2 _100 = size * vec2(0.5);
    vec2 pixels = (place * _100) + _100;
    vec2 toGrid = ceil(pixels - vec2(0.50390625)) - pixels;
    vec2 distance = abs(toGrid);
    float _109 = distance.x;
    return vec4(mix(xy, xy + ((clamp(mix(mix(vec2(0.0), toGrid, bvec2((0.48500001430511474609375 < _109) && (abs(_109 - distance.y) < 0.00200000009499490261077880859375))), toEdge, isAtEdge), vec2(-0.4930000007152557373046875), vec2(0.4930000007152557373046875)) * pixel) * position.w), bvec2((position.w == 1.0) || all(isAtEdge))), position.zw);
}

void main()
{
    vec4 _137 = rs_entry(1);
    ivec2 rs_nativeSize = mix(max((ivec2(_137.zw) >> ivec2(level)), ivec2(1)), textureSize(atlas, level), equal(_137.xy, vec2(1.0)));
    gl_PointSize = float(rs_nativeSize.x) * rs_entry(0).xy.x;
    gl_Position = rs_snap(gl_Position);
}

