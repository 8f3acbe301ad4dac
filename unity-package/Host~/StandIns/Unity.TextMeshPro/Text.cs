namespace TMPro
{
    public abstract class TMP_Text : UnityEngine.UI.Graphic { public virtual string text { get; set; } }
    public class TextMeshProUGUI : TMP_Text { }
}
