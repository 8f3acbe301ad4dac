using System;
using System.Collections.Generic;
using System.Linq;
using Brewrun.Core;
using UnityEngine;
using UnityEngine.SceneManagement;
using UnityEngine.UI;

namespace Brewrun.Runtime
{
    /// <summary>What the player sees and can pick. The names begin with "play." so that Gamebrew's dispatcher forwards them.</summary>
    static class ChoiceVerbs
    {
        static List<(int Number, Choice Choice, string Target)> Offers()
        {
            var buttons = Ui.Controls().Where(control => control is Button || control is Toggle)
                .Select(control => (choice: new Choice(Ui.Label(control), () => Ui.Click(control), Ui.Obstacle(control)), owner: control.transform));
            var provided = World.All<IChoiceProvider>().SelectMany(provider => provider.Choices, (provider, choice) => (choice, owner: ((Component)provider).transform));
            return buttons.Concat(provided).Select((offer, index) => (index + 1, offer.choice, World.PathOf(offer.owner))).ToList();
        }

        [BridgeVerb("play.observe", "Returns the scene, the text on screen, the choices and the player's position.")]
        static object Observe()
        {
            var playing = Application.isPlaying;
            return new
            {
                location = SceneManager.GetActiveScene().name,
                text = playing ? string.Join("\n", Ui.Texts()) : "",
                choices = playing ? Offers().ConvertAll(offer => new { number = offer.Number, label = offer.Choice.Label, target = offer.Target, unavailable = offer.Choice.Unavailable }) : null,
                position = playing ? Player.Locomotor()?.Body.position : null,
            };
        }

        [BridgeVerb("play.targets", "Lists the objects that may offer a choice.")]
        static object Targets() => new { targets = World.All<IChoiceProvider>().Select(provider => World.PathOf(((Component)provider).transform)).Distinct().ToList() };

        [BridgeVerb("play.choose", "Takes a choice by its label. Its target and number tell equal labels apart.", NeedsPlayMode = true, Settles = true)]
        static object Choose(string label, string target = null, int number = 0)
        {
            var found = Offers().FindAll(offer => offer.Choice.Label == label && (target ?? offer.Target) == offer.Target);
            var (_, choice, owner) = Only(found.Count > 1 && number > 0 ? found.FindAll(offer => offer.Number == number) : found, $"the choice \"{label}\"");
            RequireAvailable(label, choice.Unavailable);
            choice.Take();
            return new { label, target = owner };
        }

        [BridgeVerb("play.click", "Clicks a uGUI control by its text or path, or at pixels from the top left.", NeedsPlayMode = true, Settles = true)]
        static void Click(string text = "", string selector = "", bool exact = false, float? x = null, float? y = null)
        {
            if (x != null && y != null)
            {
                Ui.Click(new Vector2(x.Value, Screen.height - y.Value));
                return;
            }
            Refusal.Require(text.Length + selector.Length > 0, "text, selector, or x and y are required");
            var within = selector.Length > 0 ? World.Find(selector).transform : null;
            var controls = Ui.Controls().Where(control => within == null || control.transform.IsChildOf(within)).ToList();
            var found = controls.FindAll(control => text.Length == 0 || Ui.Label(control).Equals(text, StringComparison.OrdinalIgnoreCase));
            if (found.Count == 0 && !exact)
                found = controls.FindAll(control => Ui.Label(control).Contains(text, StringComparison.OrdinalIgnoreCase));
            var chosen = Only(found, $"the control \"{(text + " " + selector).Trim()}\"");
            RequireAvailable(Ui.Label(chosen), Ui.Obstacle(chosen));
            Ui.Click(chosen);
        }

        static T Only<T>(List<T> found, string what) => found.Count switch
        {
            0 => throw new Refusal(Refusal.NotFound, "not found: " + what),
            1 => found[0],
            _ => throw new Refusal(Refusal.Ambiguous, $"{found.Count} things fit {what}"),
        };

        static void RequireAvailable(string label, string obstacle)
        {
            if (obstacle != null)
                throw new Refusal(Refusal.Unavailable, $"a player could not pick \"{label}\": {obstacle}");
        }
    }
}
