#version 450

layout(set = 3, binding = 0, std140) uniform RenderScaleTable
{
    vec4 renderScale[1];
} rs_table;

layout(location = 0) in vec4 position;

vec4 rs_snap(vec4 position_1)
{
    vec2 size = roundEven(rs_table.renderScale[0].zw);
    vec2 pixel = mix(mix(vec2(2.0) / size, vec2(0.0), equal(size, vec2(0.0))), vec2(0.0), bvec2(all(equal(rs_table.renderScale[0].xy, vec2(1.0)))));
    vec2 xy = position_1.xy + (((rs_table.renderScale[0].zw - size) * pixel) * position_1.w);
    vec2 place = xy / vec2(position_1.w);
    vec2 _68 = roundEven(place);
    vec2 toEdge = ((_68 - place) * size) * vec2(0.5);
    bvec2 isAtEdge = lessThan(abs(toEdge), mix(vec2(0.0), vec2(0.50499999523162841796875), equal(abs(_68), vec2(1.0))));
    vec2 _81 = size * vec2(0.5);
    vec2 pixels = (place * _81) + _81;
    vec2 toGrid = ceil(pixels - vec2(0.50390625)) - pixels;
    vec2 distance = abs(toGrid);
    float _90 = distance.x;
    return vec4(mix(xy, xy + ((clamp(mix(mix(vec2(0.0), toGrid, bvec2((0.48500001430511474609375 < _90) && (abs(_90 - distance.y) < 0.00200000009499490261077880859375))), toEdge, isAtEdge), vec2(-0.4930000007152557373046875), vec2(0.4930000007152557373046875)) * pixel) * position_1.w), bvec2((position_1.w == 1.0) || all(isAtEdge))), position_1.zw);
}

void main()
{
    gl_Position = position;
    gl_PointSize = 1.0;
    gl_Position = rs_snap(gl_Position);
}

