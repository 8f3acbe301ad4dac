using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using Brewrun.Core;
using TMPro;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace Brewrun.Runtime
{
    /// <summary>uGUI as a player meets it: what shows, and what a pointer would hit.</summary>
    static class Ui
    {
        static readonly Regex Markup = new Regex(@"</?(b|i|u|s|color|size|font|mark|sub|sup|link|align|alpha|sprite|style|nobr|material|quad|#[0-9a-f]+)\b[^<>]*>", RegexOptions.IgnoreCase);

        public static IEnumerable<string> Texts() => Read(World.All<Graphic>());

        /// <summary>The controls that show, whether or not they can be used.</summary>
        public static IEnumerable<Selectable> Controls() => World.All<Selectable>().Where(control => control.GetComponentsInChildren<Graphic>(false).Any(Shows));

        public static string Label(Component control) =>
            string.Join(" ", Read(control.GetComponentsInChildren<Graphic>(false))) is { Length: > 0 } text ? text : control.name;

        /// <summary>Why a player could not click the control, or null.</summary>
        public static string Obstacle(Selectable control)
        {
            if (!control.IsInteractable())
                return "it is disabled";
            if (EventSystem.current == null)
                return "the scene has no EventSystem";
            var top = Pointer(Middle(control)).pointerCurrentRaycast.gameObject;
            if (top == null)
                return "no click reaches it: it is off screen, or its canvas has no raycaster";
            return ExecuteEvents.GetEventHandler<IPointerClickHandler>(top) == control.gameObject ? null : $"{World.PathOf(top.transform)} covers it";
        }

        public static void Click(Selectable control) => Click(Middle(control));

        /// <param name="point">Pixels from the bottom left.</param>
        public static void Click(Vector2 point)
        {
            var pointer = EventSystem.current == null ? null : Pointer(point);
            var top = pointer?.pointerCurrentRaycast.gameObject;
            if (top == null || ExecuteEvents.GetEventHandler<IPointerClickHandler>(top) == null)
                throw new Refusal(Refusal.NotFound, "not found: anything that takes a click there");
            pointer.pointerPress = ExecuteEvents.ExecuteHierarchy(top, pointer, ExecuteEvents.pointerDownHandler);
            ExecuteEvents.ExecuteHierarchy(top, pointer, ExecuteEvents.pointerUpHandler);
            ExecuteEvents.ExecuteHierarchy(top, pointer, ExecuteEvents.pointerClickHandler);
        }

        static PointerEventData Pointer(Vector2 point)
        {
            var pointer = new PointerEventData(EventSystem.current) { position = point, pressPosition = point, clickCount = 1 };
            var hits = new List<RaycastResult>();
            EventSystem.current.RaycastAll(pointer, hits);
            pointer.pointerCurrentRaycast = pointer.pointerPressRaycast = hits.FirstOrDefault();
            return pointer;
        }

        static Vector2 Middle(Selectable control)
        {
            var box = (RectTransform)control.transform;
            var canvas = control.GetComponentsInChildren<Graphic>(false).First(Shows).canvas.rootCanvas;
            var camera = canvas.renderMode == RenderMode.ScreenSpaceOverlay ? null : canvas.worldCamera;
            if (camera == null && canvas.renderMode == RenderMode.WorldSpace)
                camera = Camera.main;
            return RectTransformUtility.WorldToScreenPoint(camera, box.TransformPoint(box.rect.center));
        }

        // A nested canvas that is switched off hides its graphics, though they then name the canvas around it as theirs.
        static bool Shows(Graphic graphic) =>
            graphic.isActiveAndEnabled && graphic.canvas != null && graphic.canvas.rootCanvas.enabled &&
            graphic.GetComponentInParent<Canvas>().enabled && !graphic.canvasRenderer.cull &&
            graphic.color.a * graphic.canvasRenderer.GetInheritedAlpha() > 0 && graphic.transform.lossyScale.x * graphic.transform.lossyScale.y != 0;

        static IEnumerable<string> Read(IEnumerable<Graphic> graphics) => graphics.Where(Shows)
            .Select(graphic => graphic switch { Text legacy => legacy.text, TMP_Text mesh => mesh.text, _ => null })
            .Select(text => Markup.Replace(text ?? "", "").Trim()).Where(text => text.Length > 0);
    }
}
