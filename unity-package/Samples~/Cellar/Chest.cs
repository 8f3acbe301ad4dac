using System.Collections.Generic;
using Brewrun;
using UnityEngine;

namespace Cellar
{
    /// <summary>Offers "Open" to a player who is near enough.</summary>
    public sealed class Chest : MonoBehaviour, IChoiceProvider
    {
        [SerializeField] float reach = 3.5f;
        [SerializeField] string holds = "Key";
        [SerializeField] bool open;

        public IEnumerable<Choice> Choices
        {
            get
            {
                var player = FindAnyObjectByType<Inventory>();
                if (!open && player != null && (player.transform.position - transform.position).magnitude <= reach)
                    yield return new Choice("Open", () => Open(player));
            }
        }

        void Open(Inventory player)
        {
            open = true;
            player.Add(holds);
            Debug.Log($"The chest held a {holds}.");
        }
    }
}
