//! One mesh of blank quads, and one material that reads each quad's shape from a buffer.

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dPlugin};

use super::canvas::{Shape, Shapes};

const SHADER: Handle<Shader> = uuid_handle!("6f1d3c0a-52b7-4e8e-9d41-7a0c5be2f913");
const FEWEST_QUADS: usize = 2048;
/// What fits in the smallest storage buffer that a graphics card may have, 128 MiB.
const MOST_QUADS: usize = (128 << 20) / size_of::<Shape>();

pub fn plugin(app: &mut App) {
    let source = include_str!("../../assets/shaders/shapes.wgsl");
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    shaders.insert(&SHADER, Shader::from_wgsl(source, "shapes.wgsl")).expect("a fixed handle");
    app.add_plugins(Material2dPlugin::<ShapeMaterial>::default());
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct ShapeMaterial {
    #[storage(0, read_only)]
    shapes: Handle<ShaderBuffer>,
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
    buffer: Handle<ShaderBuffer>,
    quads: usize,
}

pub fn upload(
    mut shapes: ResMut<Shapes>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<ShapeMaterial>>),
    mut batch: Local<Option<Batch>>,
    mut commands: Commands,
) {
    // The buffer keeps its size while it can, since a new size needs a new mesh and material.
    let needed = shapes.len().next_power_of_two().clamp(FEWEST_QUADS, MOST_QUADS);
    if let Some(outgrown) = batch.take_if(|batch| !(needed..=4 * needed).contains(&batch.quads)) {
        commands.entity(outgrown.entity).despawn();
    }
    let batch = batch.get_or_insert_with(|| {
        let buffer = buffers.reserve_handle();
        let material = MeshMaterial2d(materials.add(ShapeMaterial { shapes: buffer.clone() }));
        let mesh = Mesh2d(meshes.add(blank_quads(needed)));
        Batch {
            entity: commands.spawn((mesh, material, NoFrustumCulling)).id(),
            buffer,
            quads: needed,
        }
    });
    let filled = ShaderBuffer { data: Some(shapes.take_bytes(batch.quads)), ..default() };
    buffers.insert(&batch.buffer, filled).expect("the batch holds its handle");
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
