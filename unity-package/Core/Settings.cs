using Newtonsoft.Json;

namespace Brewrun.Core
{
    /// <summary>A project's choices for its Editor's bridge.</summary>
    public sealed class Settings
    {
        /// <summary>Zero picks a free one.</summary>
        public int Port { get; set; } = 8787;

        public bool RequireToken { get; set; } = true;

        /// <summary>Start with the Editor, rather than when asked.</summary>
        public bool AutoStart { get; set; }

        public static Settings Parse(string json) =>
            JsonConvert.DeserializeObject<Settings>(json, new JsonSerializerSettings { MissingMemberHandling = MissingMemberHandling.Error }) ?? new Settings();
    }
}
