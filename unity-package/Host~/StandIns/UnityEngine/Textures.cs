using System;
using System.Buffers.Binary;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Text;

namespace UnityEngine
{
    public class Texture : Object
    {
        internal int Width, Height;

        /// <summary>As a PNG holds them: from the top, each a filter byte and then RGB.</summary>
        internal byte[] Rows;
    }

    public class RenderTexture : Texture
    {
        public static RenderTexture active { get; set; }

        public static RenderTexture GetTemporary(int width, int height, int depthBuffer) =>
            new RenderTexture { Width = width, Height = height, Rows = new byte[(3 * width + 1) * height] };

        public static void ReleaseTemporary(RenderTexture temp) { }

        internal void Paint(Func<float, float, Color> colourAt)
        {
            for (int y = 0, at = 1; y < Height; y++, at++)
            {
                for (var x = 0; x < Width; x++, at += 3)
                {
                    var colour = colourAt((x + 0.5f) / Width, 1 - (y + 0.5f) / Height);
                    (Rows[at], Rows[at + 1], Rows[at + 2]) = ((byte)(colour.r * 255), (byte)(colour.g * 255), (byte)(colour.b * 255));
                }
            }
        }
    }

    public sealed class Texture2D : Texture
    {
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain) => (Width, Height) = (width, height);
        public void ReadPixels(Rect source, int destX, int destY) => Rows = RenderTexture.active.Rows;
    }

    public static class ImageConversion
    {
        public static byte[] EncodeToPNG(this Texture2D tex)
        {
            using var packed = new MemoryStream();
            packed.Write(new byte[] { 0x78, 1 });
            using (var deflate = new DeflateStream(packed, CompressionLevel.Fastest, leaveOpen: true))
                deflate.Write(tex.Rows);
            var (low, high) = (1, 0);
            foreach (var next in tex.Rows)
                high = (high + (low = (low + next) % 65521)) % 65521;
            packed.Write(BigEndian(high << 16 | low));
            byte[] signature = { 0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10 }, rgb = { 8, 2, 0, 0, 0 };
            return signature.Concat(Chunk("IHDR", BigEndian(tex.Width).Concat(BigEndian(tex.Height)).Concat(rgb).ToArray()))
                .Concat(Chunk("IDAT", packed.ToArray())).Concat(Chunk("IEND", Array.Empty<byte>())).ToArray();
        }

        static byte[] Chunk(string kind, byte[] data)
        {
            var body = Encoding.ASCII.GetBytes(kind).Concat(data).ToArray();
            var crc = ~0u;
            foreach (var next in body)
            {
                crc ^= next;
                for (var bit = 0; bit < 8; bit++)
                    crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
            }
            return BigEndian(data.Length).Concat(body).Concat(BigEndian((int)~crc)).ToArray();
        }

        static byte[] BigEndian(int value)
        {
            var bytes = new byte[4];
            BinaryPrimitives.WriteInt32BigEndian(bytes, value);
            return bytes;
        }
    }
}
