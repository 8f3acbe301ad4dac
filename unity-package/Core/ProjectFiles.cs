using System;
using System.IO;
using System.Runtime.InteropServices;
using Newtonsoft.Json.Linq;

namespace Brewrun.Core
{
    /// <summary>The files through which the bridge and its callers find each other, and the only ones that it writes.</summary>
    public sealed class ProjectFiles
    {
        public ProjectFiles(string root) => Root = Path.GetFullPath(root);

        public string Root { get; }

        /// <summary>Reads ProjectSettings/Brewrun.json.</summary>
        public Settings ReadSettings()
        {
            var path = Path.Combine(Root, "ProjectSettings", "Brewrun.json");
            return File.Exists(path) ? Settings.Parse(File.ReadAllText(path)) : new Settings();
        }

        /// <summary>Tells brewrun the address and token, in a folder that only this user can read.</summary>
        public void Announce(string url, string token)
        {
            var folder = Directory.CreateDirectory(Path.Combine(Root, "Library", "Brewrun")).FullName;
            const int OwnerOnly = 0b111_000_000;
            if (!RuntimeInformation.IsOSPlatform(OSPlatform.Windows) && Chmod(System.Text.Encoding.UTF8.GetBytes(folder + "\0"), OwnerOnly) != 0)
                throw new IOException($"could not make {folder} private");
            File.WriteAllText(Path.Combine(folder, "bridge.json"), new JObject { ["url"] = url, ["token"] = token }.ToString());
        }

        /// <summary>Consumes Gamebrew's control file.</summary>
        /// <returns>Whether it says to start or to stop, or null if it says neither.</returns>
        public bool? TakeControl()
        {
            var path = Path.Combine(Root, ".unity-bridge", "control.json");
            try
            {
                if (!File.Exists(path))
                    return null;
                var text = File.ReadAllText(path);
                File.Delete(path);
                return Codec.Parse(text)["action"]?.ToString().ToLowerInvariant() switch { "start" => true, "stop" => false, _ => null };
            }
            catch (Exception error) when (error is IOException || error is Newtonsoft.Json.JsonException)
            {
                return null;
            }
        }

        /// <summary>Where a capture may go: a PNG below Logs, which holds nothing of the project's own.</summary>
        public string CapturePath(string path)
        {
            var full = Path.GetFullPath(Path.Combine(Root, path));
            var allowed = full.StartsWith(Path.Combine(Root, "Logs") + Path.DirectorySeparatorChar, StringComparison.Ordinal);
            Refusal.Require(allowed && full.EndsWith(".png", StringComparison.OrdinalIgnoreCase), "path must be a .png file below Logs/");
            return full;
        }

        [DllImport("libc", EntryPoint = "chmod")]
        static extern int Chmod(byte[] path, int mode);
    }
}
