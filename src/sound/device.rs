//! Hands the mixer's samples to the system. [`play`] returns only if there is no sound to be had.

use super::Speaker;

/// Through PulseAudio, or PipeWire in its place.
#[cfg(target_os = "linux")]
pub fn play(speaker: Speaker) -> Option<()> {
    use pulseaudio::{AsPlaybackSource, Client, protocol};

    const RATE: u32 = 44_100;
    let mut settings = protocol::PlaybackStreamParams {
        sample_spec: protocol::SampleSpec {
            format: protocol::SampleFormat::Float32Le,
            channels: 1,
            sample_rate: RATE,
        },
        channel_map: protocol::ChannelMap::mono(),
        sink_name: Some(protocol::DEFAULT_SINK.to_owned()),
        ..Default::default()
    };
    // 40 ms of samples, so that a knock is heard as it is seen.
    settings.buffer_attr.target_length = RATE / 25 * 4;
    settings.flags.adjust_latency = true;
    let fill = move |bytes: &mut [u8]| {
        let mut mixer = speaker.mixer();
        bytes.as_chunks_mut().0.fill_with(|| mixer.sample(RATE.into()).to_le_bytes());
        bytes.len()
    };
    let client = Client::from_env(c"Sloshbox").ok()?;
    let _stream =
        bevy::tasks::block_on(client.create_playback_stream(settings, fill.as_playback_source()))
            .ok()?;
    loop {
        std::thread::park();
    }
}

#[cfg(not(target_os = "linux"))]
pub fn play(speaker: Speaker) -> Option<()> {
    use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

    let device = cpal::default_host().default_output_device()?;
    let settings = device.default_output_config().ok()?.config();
    let (channels, rate) = (usize::from(settings.channels), f64::from(settings.sample_rate));
    let fill = move |samples: &mut [f32], _: &cpal::OutputCallbackInfo| {
        let mut mixer = speaker.mixer();
        samples.chunks_mut(channels).for_each(|frame| frame.fill(mixer.sample(rate)));
    };
    let stream = device.build_output_stream(settings, fill, |_| (), None).ok()?;
    stream.play().ok()?;
    loop {
        std::thread::park();
    }
}
