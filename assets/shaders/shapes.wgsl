// Paints each shape on a quad around it. A pixel's coverage comes from its distance to the shape's
// edge, so edges are smooth at any size. Lengths are in pixels.

#import bevy_sprite::mesh2d_view_bindings::view

struct Shape {
    start: vec2<f32>,
    end: vec2<f32>,
    radius: f32,
    angle: f32,
    color: u32,
    kind: u32,
}

const NOTHING = 0u;
const STROKE = 1u;
const BALL = 2u;
const PINNED_BALL = 3u;
const RING = 4u;
const SLAB = 5u;
const TRIANGLE = 6u;

// Room for the smoothing, and for the outer half of a ring.
const MARGIN = 2.0;

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var shapes: texture_2d<u32>;

// Each shape takes two texels, side by side.
fn load_shape(number: u32) -> Shape {
    let width = textureDimensions(shapes).x;
    let at = vec2(2u * number % width, 2u * number / width);
    let ends = bitcast<vec4<f32>>(textureLoad(shapes, at, 0));
    let rest = textureLoad(shapes, at + vec2(1u, 0u), 0);
    return Shape(ends.xy, ends.zw, bitcast<f32>(rest.x), bitcast<f32>(rest.y), rest.z, rest.w);
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // From the shape's middle, with x along its length or its spin mark.
    @location(0) local: vec2<f32>,
    // Half its length, and its radius.
    @location(1) @interpolate(flat) size: vec2<f32>,
    @location(2) @interpolate(flat) color: vec4<f32>,
    @location(3) @interpolate(flat) kind: u32,
}

fn linear_from_srgb(color: vec3<f32>) -> vec3<f32> {
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
}

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Fragment {
    let shape = load_shape(u32(corner.z));
    let run = shape.end - shape.start;
    let half_length = length(run) / 2.0;
    var along = vec2(cos(shape.angle), sin(shape.angle));
    if half_length > 0.0 {
        along = normalize(run);
    }
    var extent = vec2(half_length, 0.0) + shape.radius + MARGIN;
    if shape.kind == SLAB {
        extent = vec2(half_length, shape.radius);
    } else if shape.kind == NOTHING {
        extent = vec2(0.0);
    }
    let local = corner.xy * extent;
    var place = (shape.start + shape.end) / 2.0 + along * local.x + vec2(-along.y, along.x) * local.y;
    if shape.kind == TRIANGLE {
        // The quad's two upper corners meet in the third.
        place = select(select(shape.start, shape.end, corner.x > 0.0), vec2(shape.radius, shape.angle), corner.y > 0.0);
    }
    let color = vec4<f32>((vec4(shape.color) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 255.0;
    return Fragment(
        view.clip_from_world * vec4(place, 0.0, 1.0),
        local,
        vec2(half_length, shape.radius),
        vec4(linear_from_srgb(color.rgb), color.a),
        shape.kind,
    );
}

// From a point to the stretch of the x axis between `start` and `end`.
fn distance_to_axis(point: vec2<f32>, start: f32, end: f32) -> f32 {
    return length(vec2(point.x - clamp(point.x, start, end), point.y));
}

// How much of a pixel lies inside an edge that its middle is `outside` of.
fn coverage(outside: f32, pixel: f32) -> f32 {
    return saturate(0.5 - outside / pixel);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let pixel = length(dpdx(in.local));
    let radius = in.size.y;
    var outside = distance_to_axis(in.local, -in.size.x, in.size.x) - radius;
    var color = in.color.rgb;
    if in.kind == SLAB || in.kind == TRIANGLE {
        return in.color;
    } else if in.kind == RING {
        outside = abs(outside) - 1.1;
    } else if in.kind != STROKE {
        // A darker rim parts touching balls. On a speck, the rim and the mark would be only noise.
        let detail = smoothstep(2.0, 6.0, radius);
        color *= 1.0 - 0.4 * detail * coverage(-outside - clamp(0.07 * radius, 0.8, 2.5), pixel);
        var mark = distance_to_axis(in.local, 0.25 * radius, 0.68 * radius) - 0.085 * radius;
        if in.kind == PINNED_BALL {
            mark = length(in.local) - 0.22 * radius;
        }
        // The mark is dark on a pale ball.
        let ink = select(1.0, 0.1, dot(color, vec3(0.21, 0.72, 0.07)) > 0.6);
        color = mix(color, vec3(ink), 0.8 * detail * coverage(mark, pixel));
    }
    return vec4(color, in.color.a * coverage(outside, pixel));
}
