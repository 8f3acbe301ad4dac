using System;
using System.Linq;

namespace UnityEngine
{
    public enum RenderMode { ScreenSpaceOverlay, ScreenSpaceCamera, WorldSpace }
    public enum TextureFormat { RGB24 = 3 }

    public class Renderer : Component
    {
        internal Color Tint = new Color(0.6f, 0.6f, 0.6f, 1);
        public bool enabled { get; set; } = true;
        public Bounds bounds => transform.Box;
    }

    public class MeshRenderer : Renderer { }

    public sealed class Canvas : Behaviour
    {
        public RenderMode renderMode { get; set; }
        public Camera worldCamera { get; set; }
        public float planeDistance { get; set; } = 100;
        public bool isRootCanvas => true;
        public Canvas rootCanvas => this;
        public static void ForceUpdateCanvases() { }
    }

    public sealed class CanvasRenderer : Component
    {
        internal Color Tint;
        public bool cull { get; set; }
        public float GetInheritedAlpha() => 1;
    }

    public sealed class RectTransformUtility
    {
        public static Vector2 WorldToScreenPoint(Camera cam, Vector3 worldPoint) => new Vector2(worldPoint.x, worldPoint.y);
    }

    public sealed class SystemInfo
    {
        public static Rendering.GraphicsDeviceType graphicsDeviceType => Rendering.GraphicsDeviceType.Vulkan;
    }

    public sealed class GL
    {
        public static void Clear(bool clearDepth, bool clearColor, Color backgroundColor) => RenderTexture.active.Paint((_, _) => backgroundColor);
    }

    /// <summary>Draws each renderer as a flat-shaded box, and the canvases that are attached to it as rectangles.</summary>
    public sealed class Camera : Behaviour
    {
        public static Camera[] allCameras => Loop.Active<Camera>().Where(camera => camera.enabled).ToArray();
        public static Camera main => allCameras.FirstOrDefault(camera => camera.CompareTag("MainCamera"));
        public RenderTexture targetTexture { get; set; }
        public int targetDisplay { get; set; }
        public int cullingMask { get; set; } = ~0;
        public float depth { get; set; }
        public float fieldOfView { get; set; } = 60;
        public float nearClipPlane { get; set; } = 0.3f;
        public float farClipPlane { get; set; } = 1000;

        Vector2 Spread => new Vector2(MathF.Tan(fieldOfView * MathF.PI / 360) * 2 * Screen.width / Screen.height, MathF.Tan(fieldOfView * MathF.PI / 360) * 2);

        public Vector3 WorldToViewportPoint(Vector3 position)
        {
            var local = Quaternion.Inverse(transform.rotation) * (position - transform.position);
            return new Vector3(0.5f + local.x / local.z / Spread.x, 0.5f + local.y / local.z / Spread.y, local.z);
        }

        public void Render()
        {
            var boxes = Loop.Active<Renderer>().Where(renderer => renderer.enabled).Select(renderer => (renderer.bounds, renderer.Tint)).ToArray();
            var panels = Loop.Active<CanvasRenderer>()
                .Where(panel => panel.Tint.a > 0 && panel.GetComponentInParent<Canvas>() is { renderMode: RenderMode.ScreenSpaceCamera } canvas && canvas.worldCamera == this)
                .Select(panel => (((RectTransform)panel.transform).OnScreen, panel.Tint)).Reverse().ToArray();
            var (eye, turn, spread) = (transform.position.Plain, transform.rotation, Spread);
            targetTexture.Paint((u, v) =>
            {
                foreach (var (area, tint) in panels)
                {
                    if (area.Contains(new Vector2(u * Screen.width, v * Screen.height)))
                        return tint;
                }
                var ray = (turn * new Vector3((u - 0.5f) * spread.x, (v - 0.5f) * spread.y, 1)).Plain;
                var (nearest, colour) = (farClipPlane, new Color(0.1f, 0.12f, 0.2f, 1));
                foreach (var (box, tint) in boxes)
                {
                    var (distance, axis) = box.Entry(eye, ray);
                    var light = (axis == 1 ? 1 : axis == 0 ? 0.6f : 0.8f) / (1 + distance / 40);
                    if (distance < nearest)
                        (nearest, colour) = (distance, new Color(tint.r * light, tint.g * light, tint.b * light, 1));
                }
                return colour;
            });
        }
    }
}

namespace UnityEngine.Rendering
{
    public enum GraphicsDeviceType { Null = 4, Vulkan = 21 }

    public abstract class RenderPipelineAsset : ScriptableObject { }

    public sealed class GraphicsSettings
    {
        public static RenderPipelineAsset currentRenderPipeline { get; internal set; }
    }

    public abstract class RenderPipeline
    {
        public class StandardRequest { public RenderTexture destination; }

        public static bool SupportsRenderRequest<RequestData>(Camera camera, RequestData data) => data is StandardRequest;
        public static void SubmitRenderRequest<RequestData>(Camera camera, RequestData requestData) => camera.Render();
    }
}
