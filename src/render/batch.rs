//! One mesh of blank quads, and one material that reads each quad's shape from a texture. Old
//! versions of OpenGL have no storage buffers.

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dPlugin};

use super::canvas::Shapes;

const SHADER: Handle<Shader> = uuid_handle!("6f1d3c0a-52b7-4e8e-9d41-7a0c5be2f913");
const FEWEST_QUADS: usize = ROW;
/// The shapes in a row of the texture. Each takes two texels.
const ROW: usize = 2048;
/// What fits in a texture of 4,096 by 2,048.
const MOST_QUADS: usize = 2048 * ROW;

pub fn plugin(app: &mut App) {
    let source = include_str!("../../assets/shaders/shapes.wgsl");
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    shaders.insert(&SHADER, Shader::from_wgsl(source, "shapes.wgsl")).expect("a fixed handle");
    app.add_plugins(Material2dPlugin::<ShapeMaterial>::default());
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct ShapeMaterial {
    #[texture(0, sample_type = "u_int", visibility(vertex))]
    shapes: Handle<Image>,
}

impl Material2d for ShapeMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

pub struct Batch {
    entity: Entity,
    texture: Handle<Image>,
    quads: usize,
}

pub fn upload(
    mut shapes: ResMut<Shapes>,
    mut textures: ResMut<Assets<Image>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<ShapeMaterial>>),
    mut batch: Local<Option<Batch>>,
    mut commands: Commands,
) {
    // The texture keeps its size while it can, since a new size needs a new mesh and material.
    let needed = shapes.len().next_power_of_two().clamp(FEWEST_QUADS, MOST_QUADS);
    if let Some(outgrown) = batch.take_if(|batch| !(needed..=4 * needed).contains(&batch.quads)) {
        commands.entity(outgrown.entity).despawn();
    }
    let batch = batch.get_or_insert_with(|| {
        let texture = textures.reserve_handle();
        let material = MeshMaterial2d(materials.add(ShapeMaterial { shapes: texture.clone() }));
        let mesh = Mesh2d(meshes.add(blank_quads(needed)));
        Batch {
            entity: commands.spawn((mesh, material, NoFrustumCulling)).id(),
            texture,
            quads: needed,
        }
    });
    let size = Extent3d {
        width: 2 * ROW as u32,
        height: (batch.quads / ROW) as u32,
        depth_or_array_layers: 1,
    };
    let (bytes, usage) = (shapes.take_bytes(batch.quads), RenderAssetUsages::RENDER_WORLD);
    let filled = Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba32Uint, usage);
    textures.insert(&batch.texture, filled).expect("the batch holds its handle");
}

/// A vertex holds only its corner, as ±1 in x and y, and its quad's number, in z.
fn blank_quads(count: usize) -> Mesh {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let vertices = (0..count).flat_map(|quad| corners.map(|[x, y]| [x, y, quad as f32]));
    let indices =
        (0..count as u32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vertices.collect::<Vec<_>>())
        .with_inserted_indices(Indices::U32(indices.collect()))
}
