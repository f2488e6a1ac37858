using System;
using System.Collections.Generic;
using Ringside;
using UnityEngine;

/// <summary>Joins a match, draws everyone in sight as a capsule, and walks where you tap.</summary>
public sealed class Walker : MonoBehaviour
{
    public string server = "127.0.0.1:7100";
    public string mode = "demo";

    readonly PlayerPosition[] positions = new PlayerPosition[Client.MaxPlayers];
    readonly List<GameObject> figures = new List<GameObject>();
    Client client;
    ulong self;

    void OnEnable()
    {
        if (!PlayerPrefs.HasKey("device")) PlayerPrefs.SetString("device", Guid.NewGuid().ToString());
        client = new Client(server);
        client.LogInWithDevice(PlayerPrefs.GetString("device"));
    }

    void OnDisable() => client.Dispose();

    void Update()
    {
        while (client.Poll(out ClientEvent next)) Handle(next);
        if (Input.GetMouseButtonDown(0) && client.MapWidth > 0) WalkToPointer();
        Draw();
    }

    void Handle(ClientEvent next)
    {
        if (next is LoggedIn login)
        {
            self = login.Player;
            // With a ticket open, the host brings the player back to it.
            if (login.OpenTicket == 0) client.Queue(mode);
        }
        if (next is Settled settled) Debug.Log($"Won {settled.Reward} coins");
        if (next is Error error) Debug.LogWarning($"{error.Code}: {error.Message}");
        if (next is Unreachable lost) Debug.LogWarning(lost.Reason);
    }

    void WalkToPointer()
    {
        Ray ray = Camera.main.ScreenPointToRay(Input.mousePosition);
        if (!new Plane(Vector3.up, 0).Raycast(ray, out float distance)) return;
        Vector3 point = ray.GetPoint(distance);
        client.Move(new Cell(Mathf.Clamp(Mathf.RoundToInt(point.x), 0, client.MapWidth - 1),
                             Mathf.Clamp(Mathf.RoundToInt(-point.z), 0, client.MapHeight - 1)));
    }

    void Draw()
    {
        int count = client.GetPositions(client.RoomTimeMs, positions);
        while (figures.Count < count) figures.Add(GameObject.CreatePrimitive(PrimitiveType.Capsule));
        for (int index = 0; index < figures.Count; ++index) figures[index].SetActive(index < count);
        for (int index = 0; index < count; ++index)
        {
            var place = new Vector3((float)positions[index].X, 1, -(float)positions[index].Y);
            figures[index].transform.position = place;
            if (positions[index].Player != self) continue;
            Camera.main.transform.SetPositionAndRotation(place + 50 * Vector3.up, Quaternion.Euler(90, 0, 0));
        }
    }
}
