using System;
using System.Linq;
using System.Text.RegularExpressions;
using Brewrun.Core;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace Brewrun.Runtime
{
    /// <summary>Aiming, and pictures.</summary>
    static class LookVerbs
    {
        [BridgeVerb("play.aimAt", "Faces a point.", NeedsPlayMode = true, Settles = true)]
        static JObject AimAt(float x, float y, float z)
        {
            var rig = Player.FindRig();
            Player.Aim(rig, new Vector3(x, y, z));
            return Heading(rig);
        }

        [BridgeVerb("play.aimAtObject", "Faces an object.", NeedsPlayMode = true, Settles = true)]
        static JObject AimAtObject(GameObject target)
        {
            var targetPos = target.transform.position;
            return Photo.With(AimAt(targetPos.x, targetPos.y, targetPos.z), new { target, targetPos });
        }

        [BridgeVerb("play.setLook", "Turns to a yaw, a pitch or both.", NeedsPlayMode = true, Settles = true)]
        static JObject SetLook(float? yaw = null, float? pitch = null)
        {
            Refusal.Require(yaw != null || pitch != null, "yaw or pitch is required");
            var rig = Player.FindRig();
            var forward = rig.Eye.forward.Plain();
            rig.SetLook(yaw ?? Angles.Yaw(forward), pitch ?? Angles.Pitch(forward));
            return Heading(rig);
        }

        static JObject Heading(ICameraRig rig)
        {
            var forward = rig.Eye.forward;
            return Bridge.Codec.Reply(new { runId = PlaytestVerbs.RunId, yaw = Angles.Yaw(forward.Plain()), pitch = Angles.Pitch(forward.Plain()), forward });
        }

        [BridgeVerb("editor.captureGameView", "Takes a PNG of the player's view: below Logs, or inline.", NeedsPlayMode = true)]
        static JObject Capture(string path = "Logs/playtest-capture.png", bool inline = false, int width = 0, int height = 0) =>
            Photo.Take(Photo.PlayerCamera(), playerView: true, path, inline, width, height);

        [BridgeVerb("play.viewObject", "Walks to an object, faces it and takes a PNG.", NeedsPlayMode = true, Settles = true)]
        static object ViewObject(string target, string path = null, bool navigate = true, int durationMs = WalkVerbs.DefaultWalkMs,
            float arriveRadius = WalkVerbs.DefaultArriveRadius, float standoff = WalkVerbs.DefaultStandoff)
        {
            path ??= $"Logs/view-{Regex.Replace(target, @"[ /\\:*?""<>|]", "-")}.png";
            Bridge.Files.CapturePath(path);
            var report = navigate
                ? WalkVerbs.Plan(target, null, durationMs, arriveRadius, standoff).Complete()
                : Bridge.Codec.Reply(new { target, status = "aimed", arrived = false, cornerCount = 0, planarToTarget = 0, standoff, final = Player.FindRig().Eye.position });
            AimAtObject(World.Find(target));
            return Photo.With(report, new { navigate, capturePath = path, captureBytes = Capture(path)["bytes"] });
        }

        [BridgeVerb("play.orbitView", "Takes a PNG of an object from a free camera. With no distance, the object fills the view.", NeedsPlayMode = true)]
        static object Orbit(float pitch, float yaw, string target = null, string path = null, float? distance = null, float fov = 50,
            string savePath = "Logs/orbit.png", bool inline = false, int width = 0, int height = 0)
        {
            Refusal.Require((target ?? path) != null, "target is required");
            Refusal.Require(!(distance <= 0) && fov > 0 && fov < 180, "distance must be above 0, and fov between 0 and 180");
            var bounds = Extent(World.Find(target ?? path));
            var range = distance ?? Angles.FittingDistance(bounds.size.magnitude / 2, fov);
            var cameraPos = bounds.center - Angles.Direction(yaw, pitch).ToUnity() * range;
            var holder = new GameObject("brewrun orbit");
            try
            {
                var camera = holder.AddComponent<Camera>();
                (camera.enabled, camera.fieldOfView, camera.nearClipPlane, camera.farClipPlane) = (false, fov, 0.01f, Math.Max(1000, 4 * range));
                (holder.transform.position, holder.transform.rotation) = (cameraPos, Quaternion.Euler(pitch, yaw, 0));
                var photo = Photo.Take(camera, playerView: false, savePath, inline, width, height);
                return Photo.With(photo, new { cameraPos, lookAt = bounds.center, pitch, yaw, distance = range, fov });
            }
            finally
            {
                UnityEngine.Object.DestroyImmediate(holder);
            }
        }

        static Bounds Extent(GameObject target)
        {
            if (!target.activeInHierarchy)
                throw new Refusal(Refusal.Unavailable, $"{World.PathOf(target.transform)} is inactive, so no picture would show it");
            var parts = target.GetComponentsInChildren<Renderer>(false).Where(renderer => renderer.enabled).Select(renderer => renderer.bounds).ToList();
            var bounds = parts.Count > 0 ? parts[0] : new Bounds(target.transform.position, default);
            foreach (var part in parts)
                bounds.Encapsulate(part);
            return bounds;
        }

        [BridgeVerb("perceive.aimHit", "Says what is in the middle of the view, and what it offers.", NeedsPlayMode = true)]
        static object AimHit(float range = 10)
        {
            var eye = Photo.PlayerCamera().transform;
            var body = Player.Locomotor()?.Body;
            foreach (var found in Physics.RaycastAll(eye.position, eye.forward, range).OrderBy(candidate => candidate.distance))
            {
                var struck = found.collider.transform;
                if (body != null && struck.IsChildOf(body))
                    continue;
                var offers = struck.GetComponentInParent<IChoiceProvider>();
                return new { hit = true, path = struck, kind = (offers ?? (object)found.collider).GetType().Name, found.distance, prompt = offers?.Choices.FirstOrDefault()?.Label };
            }
            return new { hit = false };
        }

        [BridgeVerb("perceive.locate", "Says where an object is in the view.", NeedsPlayMode = true)]
        static object Locate(GameObject path)
        {
            var camera = Photo.PlayerCamera();
            var point = camera.WorldToViewportPoint(path.transform.position);
            return new
            {
                onScreen = point.z > 0 && point.x >= 0 && point.x <= 1 && point.y >= 0 && point.y <= 1, viewportX = point.x, viewportY = point.y,
                behindCamera = point.z <= 0, distance = (path.transform.position - camera.transform.position).magnitude, Time.frameCount,
            };
        }
    }
}
