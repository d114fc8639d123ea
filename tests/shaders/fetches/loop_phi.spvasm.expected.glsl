#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(set = 3, binding = 4, std140) uniform RenderScaleTable
{
    vec4 renderScale[2];
} rs_table;

layout(set = 0, binding = 0) uniform texture2D source;

layout(location = 0) out vec4 _3;
vec2 rs_fragCoord = vec2(0.0);
vec2 rs_pixelPhase = vec2(0.5);

vec2 rs_hostTexel(vec2 texel, vec2 phase, vec2 scale)
{
    vec2 _66 = scale * vec2(0.999999523162841796875);
    vec2 _75 = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * _66) + min(max(phase * scale, _75), _66 - _75));
}

void main()
{
    vec2 _103 = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = _103;
    rs_pixelPhase = fract(_103);
    vec4 _25 = vec4(rs_fragCoord.x, rs_fragCoord.y, gl_FragCoord.z, gl_FragCoord.w);
    ivec2 at;
    bool _30;
    float _55;
    float _56;
    _56 = rs_pixelPhase.y;
    _55 = rs_pixelPhase.x;
    at = ivec2(_25.xy);
    _30 = true;
    vec4 _31;
    for (;;)
    {
        _31 = texelFetch(source, ivec2(rs_hostTexel(vec2(at), vec2(_55, _56), rs_table.renderScale[1].xy)), 0);
        if (_30)
        {
            _56 = 1.0 - _56;
            _55 = 1.0 - _55;
            at = ivec2(63) - at;
            _30 = false;
        }
        else
        {
            break;
        }
    }
    _3 = _31;
}

