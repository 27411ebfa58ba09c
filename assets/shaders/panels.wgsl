// Paints egui's triangles, in the place of bevy_egui's own shader and with its bindings.
//
// egui multiplies each colour by its alpha in sRGB, but the window blends in linear light. Unless the
// alpha is divided out before the conversion, every smooth edge of a pale shape gets a dark fringe.

struct Placement {
    scale: vec2<f32>,
    shift: vec2<f32>,
}

@group(0) @binding(0) var<uniform> placement: Placement;
@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var filtering: sampler;

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) tint: vec4<f32>,
    @location(1) texel: vec2<f32>,
}

@vertex
fn vs_main(@location(0) point: vec2<f32>, @location(1) texel: vec2<f32>, @location(2) tint: vec4<f32>) -> Fragment {
    return Fragment(vec4(point * placement.scale + placement.shift, 0.0, 1.0), tint, texel);
}

fn linear_from_srgb(color: vec3<f32>) -> vec3<f32> {
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
}

fn srgb_from_linear(color: vec3<f32>) -> vec3<f32> {
    return select(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, color <= vec3(0.0031308));
}

@fragment
fn fs_main(in: Fragment) -> @location(0) vec4<f32> {
    let sampled = textureSample(picture, filtering, in.texel);
    let color = vec4(srgb_from_linear(sampled.rgb), sampled.a) * in.tint;
    let straight = saturate(color.rgb / max(color.a, 1e-4));
    return vec4(linear_from_srgb(straight) * color.a, color.a);
}
