using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Brewrun.Core;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Brewrun.Runtime
{
    /// <summary>Draws a new frame, on any render pipeline.</summary>
    static class Photo
    {
        const int MaxSide = 8192;

        public static Camera PlayerCamera()
        {
            var camera = Camera.main != null ? Camera.main : Camera.allCameras.FirstOrDefault(other => other.targetTexture == null);
            return camera != null ? camera : throw new Refusal(Refusal.Failed, "no camera is active");
        }

        /// <summary>Takes a picture, and returns it in the reply or saves it below Logs.</summary>
        /// <param name="width">Zero is the game's own for an inline image, so that clicks line up, and otherwise Gamebrew's.</param>
        /// <param name="playerView">Add the other cameras and the overlay canvases.</param>
        public static JObject Take(Camera camera, bool playerView, string path, bool inline, int width, int height)
        {
            var full = inline ? null : Bridge.Files.CapturePath(path);
            if (width == 0 && height == 0)
                (width, height) = inline && playerView ? (Screen.width, Screen.height) : (1280, 720);
            Refusal.Require(Math.Min(width, height) > 0 && Math.Max(width, height) <= MaxSide, $"width and height must be from 1 to {MaxSide}");
            if (SystemInfo.graphicsDeviceType == GraphicsDeviceType.Null)
                throw new Refusal(Refusal.Unsupported, "Unity was started with -nographics, and cannot draw");

            var png = Render(camera, playerView, width, height);
            var reply = new JObject { ["bytes"] = png.Length, ["width"] = width, ["height"] = height, ["frame"] = Time.frameCount };
            if (inline)
                return With(reply, new { png = Convert.ToBase64String(png) });
            Directory.CreateDirectory(Path.GetDirectoryName(full));
            File.WriteAllBytes(full, png);
            return With(reply, new { path, fullPath = full });
        }

        public static JObject With(JObject reply, object more)
        {
            reply.Merge(Bridge.Codec.Reply(more));
            return reply;
        }

        static byte[] Render(Camera main, bool playerView, int width, int height)
        {
            // A scriptable pipeline draws a camera's stack with it.
            var cameras = playerView && GraphicsSettings.currentRenderPipeline == null
                ? Camera.allCameras.Where(camera => camera == main || camera.targetTexture == null && camera.targetDisplay == main.targetDisplay).OrderBy(camera => camera.depth).ToList()
                : new List<Camera> { main };
            var texture = RenderTexture.GetTemporary(width, height, 24);
            var image = new Texture2D(width, height, TextureFormat.RGB24, false);
            var active = RenderTexture.active;
            var undo = new Stack<Action>();
            try
            {
                // A pooled texture still holds its last picture, which must not pass for this one.
                RenderTexture.active = texture;
                GL.Clear(true, true, new Color(0, 0, 0, 1));
                foreach (var camera in cameras)
                    Redirect(camera, texture, undo);
                if (playerView)
                    BringOverlaysTo(cameras.Last(), undo);
                cameras.ForEach(camera => Draw(camera, texture));
                RenderTexture.active = texture;
                image.ReadPixels(new Rect(0, 0, width, height), 0, 0);
                return image.EncodeToPNG();
            }
            finally
            {
                while (undo.Count > 0)
                    undo.Pop()();
                Canvas.ForceUpdateCanvases();
                RenderTexture.active = active;
                RenderTexture.ReleaseTemporary(texture);
                Object.DestroyImmediate(image);
            }
        }

        static void Redirect(Camera camera, RenderTexture texture, Stack<Action> undo)
        {
            var (target, mask) = (camera.targetTexture, camera.cullingMask);
            undo.Push(() => (camera.targetTexture, camera.cullingMask) = (target, mask));
            camera.targetTexture = texture;
        }

        // No camera draws an overlay canvas.
        static void BringOverlaysTo(Camera camera, Stack<Action> undo)
        {
            foreach (var canvas in World.All<Canvas>().Where(canvas => canvas.isRootCanvas && canvas.renderMode == RenderMode.ScreenSpaceOverlay).ToList())
            {
                var (owner, distance) = (canvas.worldCamera, canvas.planeDistance);
                undo.Push(() => (canvas.renderMode, canvas.worldCamera, canvas.planeDistance) = (RenderMode.ScreenSpaceOverlay, owner, distance));
                (canvas.renderMode, canvas.worldCamera, canvas.planeDistance) = (RenderMode.ScreenSpaceCamera, camera, camera.nearClipPlane + 0.01f);
                camera.cullingMask |= 1 << canvas.gameObject.layer;
            }
            Canvas.ForceUpdateCanvases();
        }

        static void Draw(Camera camera, RenderTexture texture)
        {
            var request = new RenderPipeline.StandardRequest { destination = texture };
            if (GraphicsSettings.currentRenderPipeline != null && RenderPipeline.SupportsRenderRequest(camera, request))
                RenderPipeline.SubmitRenderRequest(camera, request);
            else
                camera.Render();
        }
    }
}
