using System;
using System.Linq;
using TMPro;
using UnityEngine;
using UnityEngine.AI;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace Cellar
{
    /// <summary>The host's scenes. The cellar has no seam but its chest; the yard and the loft share the rest.</summary>
    public static class Scenes
    {
        static readonly Color Stone = new Color(0.55f, 0.55f, 0.6f, 1), Wood = new Color(0.75f, 0.45f, 0.15f, 1), Gold = new Color(1, 0.85f, 0.2f, 1);

        public static void Build(string name)
        {
            Box(null, "Floor", (0, -0.5f, 0), (21, 1, 21), new Color(0.35f, 0.3f, 0.25f, 1));
            var player = new GameObject("Player") { tag = "Player" };
            player.transform.position = new Vector3(0, 0, -8);
            player.AddComponent<Inventory>();
            player.AddComponent<Habits>();
            var eye = Child(player, new GameObject("Eye") { tag = "MainCamera" }, (0, 1.6f, 0));
            eye.AddComponent<Camera>();

            var props = new GameObject("Props");
            var chest = Box(props, "Chest", (4, 0.4f, 5), (1.4f, 0.8f, 0.8f), Wood);
            chest.AddComponent<Chest>();
            chest.AddComponent<Rigidbody>();
            Box(chest, "Lock", (0, 0.1f, -0.42f), (0.25f, 0.3f, 0.1f), Gold);
            UnityEngine.Rendering.GraphicsSettings.currentRenderPipeline = name == "Loft" ? new Pipeline() : null;
            if (name == "Loft")
            {
                player.AddComponent<Broom>();
                return;
            }
            if (name == "Yard")
            {
                player.AddComponent<NavMeshAgent>();
                new GameObject("Warden").AddComponent<Warden>();
                return;
            }
            player.AddComponent<CharacterController>();
            Furnish(props);
            BuildHud();
        }

        static void Furnish(GameObject props)
        {
            Box(props, "Wall", (5, 1.2f, 0), (12, 2.4f, 0.4f), Stone);
            Box(props, "Crate", (8, 0.5f, 7), (1, 1, 1), Wood);
            Box(props, "Crate", (8, 0.5f, -6), (1, 1, 1), Wood);
            Box(props, "Moon", (0, 30, 60), (4, 4, 4), Gold);
            Box(props, "Bars", (-6, 1, 8.5f), (0.2f, 2, 5), Stone);
            Box(props, "Gate", (-8.5f, 1, 6), (5, 2, 0.2f), Stone);
            Child(props, new GameObject("Caged"), (-7.5f, 0, 7.5f));
            Child(props, new GameObject("Spikes"), (-1.5f, 0, 0)).AddComponent<Spikes>();
        }

        static void BuildHud()
        {
            new GameObject("EventSystem").AddComponent<EventSystem>();
            var hud = new GameObject("Hud", new RectTransform());
            hud.AddComponent<Canvas>();
            var title = Panel<TextMeshProUGUI>(hud, "Title", (60, 255), (100, 12), Gold);
            title.text = "The <b>cellar</b> is dark.";
            Panel<Text>(hud, "Hidden", (60, 235), (100, 12), default).text = "Game over";
            var ending = Child(hud, new GameObject("Ending", new RectTransform()), (0, 0, 0));
            ending.AddComponent<Canvas>().enabled = false;
            Panel<Text>(ending, "Verdict", (60, 215), (100, 12), Gold).text = "You win";
            AddButton(hud, "Light the torch", 50, () => title.text = "The torch is lit.");
            AddButton(hud, "Pull the lever", 130, () => throw new InvalidOperationException("the lever is stuck"));
            AddButton(hud, "Leave", 210, null).interactable = false;
            AddButton(hud, "Secret", 290, null);
            Panel<Image>(hud, "Curtain", (290, 20), (76, 26), Wood);
        }

        static Button AddButton(GameObject hud, string label, float x, Action clicked)
        {
            var button = Panel<Image>(hud, string.Concat(label.Where(char.IsLetter)), (x, 20), (70, 20), Stone).gameObject.AddComponent<Button>();
            Panel<Text>(button.gameObject, "Label", (0, 0), (50, 6), Gold).text = label;
            button.Clicked = clicked;
            return button;
        }

        static T Panel<T>(GameObject parent, string name, (float X, float Y) at, (float X, float Y) size, Color colour) where T : Graphic
        {
            var graphic = Child(parent, new GameObject(name, new RectTransform()), (at.X, at.Y, 0)).AddComponent<T>();
            (graphic.transform.localScale, graphic.color) = (new Vector3(size.X, size.Y, 1), colour);
            return graphic;
        }

        static GameObject Box(GameObject parent, string name, (float X, float Y, float Z) at, (float X, float Y, float Z) size, Color colour)
        {
            var box = Child(parent, GameObject.CreatePrimitive(PrimitiveType.Cube), at);
            (box.name, box.transform.localScale, box.GetComponents<Renderer>()[0].Tint) = (name, new Vector3(size.X, size.Y, size.Z), colour);
            return box;
        }

        static GameObject Child(GameObject parent, GameObject child, (float X, float Y, float Z) at)
        {
            child.transform.SetParent(parent?.transform, false);
            child.transform.localPosition = new Vector3(at.X, at.Y, at.Z);
            return child;
        }
    }
}
