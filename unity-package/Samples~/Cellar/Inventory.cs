using System.Collections.Generic;
using Brewrun;
using UnityEngine;

namespace Cellar
{
    /// <summary>Goes on the player. A watch block makes its fields readable as state.</summary>
    public sealed class Inventory : MonoBehaviour
    {
        [SerializeField] int health = 100;
        [SerializeField] List<string> items = new List<string>();

        public bool Alive => health > 0;

        public void Add(string item) => items.Add(item);

        // call { name = "cellar.give", args = { item = "Lamp" } }
        [BridgeVerb("cellar.give", "Gives the player an item.", NeedsPlayMode = true)]
        static object Give(string item, int count = 1)
        {
            var inventory = FindAnyObjectByType<Inventory>();
            for (var given = 0; given < count; given++)
                inventory.Add(item);
            return new { inventory.items };
        }
    }
}
