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
    vec2 width = max(scale * vec2(0.999999523162841796875), floor(scale));
    vec2 margin = mix(vec2(0.5), vec2(0.0078125), lessThan(scale, vec2(1.0)));
    return floor((texel * width) + min(max(phase * scale, margin), width - margin));
}

void main()
{
    vec2 rs_position = gl_FragCoord.xy / max(rs_table.renderScale[0].xy * vec2(0.999999523162841796875), floor(rs_table.renderScale[0].xy));
    rs_fragCoord = rs_position;
    rs_pixelPhase = fract(rs_position);
    vec4 rs_native = vec4(rs_fragCoord, gl_FragCoord.zw);
    ivec2 at;
    bool _30;
    float _56;
    float _57;
    _57 = rs_pixelPhase.y;
    _56 = rs_pixelPhase.x;
    at = ivec2(rs_native.xy);
    _30 = true;
    vec4 _31;
    for (;;)
    {
        _31 = texelFetch(source, ivec2(rs_hostTexel(vec2(at), vec2(_56, _57), rs_table.renderScale[1].xy)), 0);
        if (_30)
        {
            _57 = 1.0 - _57;
            _56 = 1.0 - _56;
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

